"""Browse and search the corpus."""

from collections import defaultdict

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from annotate.access import MemberRequest, for_members
from annotate.corpus.filters import LABEL_STATES, CorpusFilter
from annotate.corpus.threads import attach_context
from annotate.models import Item, Project, Role, Tweet
from annotate.paging import COUNTED_AT_ONCE, Page
from jobs.models import Job

LISTED_TARGETS = 200
LISTED_REPLIES = 20


@for_members(Role.ADJUDICATOR)
def corpus(request: MemberRequest, project: Project) -> HttpResponse:
    chosen = CorpusFilter(project, request.GET)
    page = chosen.page(request.GET)
    targets = list(project.targets.order_by("-item_count", "name")[:LISTED_TARGETS])
    if "target" in chosen.chosen:
        targets += project.targets.filter(pk=chosen.chosen["target"]).exclude(pk__in=[each.pk for each in targets])
    context = {
        "page": page,
        "rows": _with_items(page.rows),
        "chosen": chosen.chosen,
        "count": _count_if_quick(chosen, page),
        "targets": targets,
        "label_states": [(state, name) for state, (name, _) in LABEL_STATES.items()],
        "jobs": Job.objects.filter(project_id=project.pk).unfinished(),
    }
    return render(request, "corpus/corpus.html", context)


def _count_if_quick(chosen: CorpusFilter, page: Page[Tweet]) -> int | None:
    """Otherwise the page asks `match_count` for it, once its tweets are on screen."""
    if not (page.before or page.after):
        return len(page.rows)
    return chosen.tweets().count() if chosen.chosen and chosen.project.tweet_count <= COUNTED_AT_ONCE else None


@for_members(Role.ADJUDICATOR)
def match_count(request: MemberRequest, project: Project) -> HttpResponse:
    return render(request, "corpus/count.html", {"count": CorpusFilter(project, request.GET).tweets().count()})


def _with_items(tweets: list[Tweet]) -> list[tuple[Tweet, list[Item], list[list[int]]]]:
    items = defaultdict(list)
    for item in (
        Item.objects.filter(tweet_id__in=[tweet.pk for tweet in tweets]).select_related("target").order_by("pk")
    ):
        items[item.tweet_id].append(item)
    return [(tweet, items[tweet.pk], [span for item in items[tweet.pk] for span in item.spans]) for tweet in tweets]


@for_members(Role.ADJUDICATOR)
def item(request: MemberRequest, project: Project, item_id: int) -> HttpResponse:
    shown = get_object_or_404(project.items.select_related("tweet", "target"), pk=item_id)
    attach_context(project, [shown.tweet])
    replies = project.tweets.exclude(reply_to="").filter(reply_to=shown.tweet.post_id)
    context = {
        "item": shown,
        "siblings": shown.tweet.items.exclude(pk=shown.pk).select_related("target"),
        "replies": replies[:LISTED_REPLIES],
        "judgments": shown.judgments.select_related("annotator").order_by("annotator__name", "-pk"),
        "decision": shown.decisions.select_related("adjudicator").last(),
        "marks": shown.tweet.marks.select_related("annotator"),
        "columns": list(shown.tweet.meta.items()),
    }
    return render(request, "corpus/item.html", context)
