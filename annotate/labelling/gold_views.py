"""Choose the gold items."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotate.access import MemberRequest, for_members
from annotate.corpus.filters import ANSWERED, CorpusFilter
from annotate.corpus.threads import attach_context
from annotate.judgments import annotator_for
from annotate.labelling.exchange import MAX_NOTE_LENGTH
from annotate.labelling.gold import accuracy_by, gold_answers, make_gold, remove_gold
from annotate.labels import NAMES
from annotate.models import GoldItem, Item, Project, Role
from annotate.paging import page_by_key

CANDIDATES = 8


class GoldForm(forms.Form):
    label = forms.ChoiceField(label="The right answer", choices=NAMES, widget=forms.RadioSelect)
    is_practice = forms.TypedChoiceField(
        label="Use",
        choices={"True": "Practice: comes first, with feedback", "False": "Hidden check: comes among real items"},
        coerce=lambda value: value == "True",
        widget=forms.RadioSelect,
    )
    explanation = forms.CharField(
        required=False,
        max_length=MAX_NOTE_LENGTH,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
        help_text="Why this answer is right. Shown after a practice answer.",
    )


@for_members(Role.ADJUDICATOR)
def gold(request: MemberRequest, project: Project) -> HttpResponse:
    page = page_by_key(project.gold_items.select_related("item__tweet", "item__target"), request.GET, order=("-pk",))
    accuracy = accuracy_by("item_id", gold_answers(project))
    search = CorpusFilter(project, request.GET)
    candidates = search.items().filter(gold=None).select_related("tweet", "target")
    # Those that several people agreed on are the clear cases.
    agreed = candidates.filter(ANSWERED, final_source=Item.Source.UNANIMOUS)
    context = {
        "page": page,
        "rows": [(each, accuracy.get(each.item_id)) for each in page.rows],
        "query": search.chosen.get("q", ""),
        "candidates": (not search.chosen and agreed[:CANDIDATES]) or candidates.order_by("-pk")[:CANDIDATES],
    }
    return render(request, "labelling/gold.html", context)


@for_members(Role.ADJUDICATOR)
def gold_item(request: MemberRequest, project: Project, item_id: int) -> HttpResponse:
    item = get_object_or_404(project.items.select_related("tweet", "target"), pk=item_id)
    if "remove" in request.POST:
        remove_gold(item)
        return redirect("gold", project.slug)
    current = GoldItem.objects.filter(item=item).values(*GoldForm.base_fields).first()
    initial = dict(current or {"label": item.final_label, "is_practice": False})
    form = GoldForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        make_gold(item, by=annotator_for(project, request.user), **form.cleaned_data)
        messages.success(request, "The gold item is saved.")
        return redirect("gold", project.slug)
    attach_context(project, [item.tweet])
    return render(request, "labelling/gold_item.html", {"item": item, "form": form, "is_gold": bool(current)})
