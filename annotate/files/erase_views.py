"""Erase tweets, after seeing which."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotate.access import MemberRequest, for_members
from annotate.files.erasing import tweets_to_erase
from annotate.files.starting import start_erasing
from annotate.models import Project, Role

SHOWN_TWEETS = 10


class EraseForm(forms.Form):
    ids = forms.CharField(
        label="Tweet ids",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="Paste a column from a spreadsheet, or put spaces or commas between.",
    )
    authors = forms.CharField(
        required=False, widget=forms.Textarea({"rows": 2}), help_text="One a line, with or without the @."
    )


@for_members(Role.OWNER)
def erase(request: MemberRequest, project: Project) -> HttpResponse:
    form = EraseForm(request.POST if request.method == "POST" else None)
    found = tweets_to_erase(project, **form.cleaned_data) if form.is_valid() else []
    # The count that was confirmed must still hold, or the owner is asked again.
    if found and request.POST.get("confirmed") == str(len(found)):
        return redirect("job", project.slug, start_erasing(project, found).pk)
    context = {"form": form, "count": len(found), "tweets": project.tweets.filter(pk__in=found[:SHOWN_TWEETS])}
    return render(request, "files/erase.html", context)
