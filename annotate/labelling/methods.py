"""A batch in the words of a paper's methods section. Its settings can change, so once it has answers they speak."""

from django.db.models import Count

from annotate.labelling.progress import BatchProgress
from annotate.models import Batch
from annotate.sampling import BY_META
from annotate.templatetags.components import counted

TARGETS_NAMED = 5


def methods_paragraph(progress: BatchProgress) -> str:
    batch = progress.batch
    size = batch.original_size or progress.items  # A file's batch has none until the file is in.
    sentences = [_selection(batch, counted(size, "item"))]
    if lost := size - progress.items:
        sentences.append(f"Of these items, {counted(lost, 'was,were')} later deleted, which left {progress.items:,}.")
    if not batch.source_id:
        sentences.append("Retweets and exact duplicates were labelled once.")
        sentences += _as_done(batch) if progress.items and batch.judgments.exists() else _as_planned(batch)
    if batch.is_test:
        sentences.append("These items were held out of training, as a test set.")
    return " ".join(filter(None, sentences))


def _selection(batch: Batch, items: str) -> str:
    if not batch.frame:
        return f"We selected {items}, each a tweet and a target. They are not a random sample for scores or shares."
    sizes, stratify_by = batch.frame["sizes"], batch.frame["stratify_by"].removeprefix(BY_META)
    strata = f", in {counted(len(sizes), 'stratum,strata')} by {stratify_by}" if stratify_by else ""
    seed = "" if batch.seed is None else f" (seed {batch.seed})"
    is_later = not batch.source_id and batch.project.batches.filter(frame__isnull=False, pk__lt=batch.pk).exists()
    drawn_from = f"{sum(sizes.values()):,}{_targets(batch)}{' that no earlier sample had taken' * is_later}"
    return f"We drew {items}, each a tweet and a target, at random from {drawn_from}{strata}{seed}."


def _targets(batch: Batch) -> str:
    if batch.source_id or not (ids := (batch.frame or {}).get("target_ids")):
        return ""
    names = sorted(batch.project.targets.filter(pk__in=ids[:TARGETS_NAMED]).values_list("name", flat=True))
    return f" about {' or '.join(names) if len(names) == len(ids) else counted(len(ids), 'target')}"


def _as_planned(batch: Batch) -> list[str]:
    overlap = f", and {batch.overlap_percent}% of them to {batch.overlap_answers}" if batch.overlap_percent else ""
    return [
        f"Each item was assigned to {counted(batch.answers, 'annotator')}{overlap}.",
        _seen(batch.shows_suggestions),
        "They also marked the subjective words." * batch.asks_words,
    ]


def _as_done(batch: Batch) -> list[str]:
    counts = batch.entries.values_list("item__answer_count").annotate(Count("pk")).order_by("item__answer_count")
    *parts, last = (f"{counted(items, 'item')} received {counted(answers, 'answer')}" for answers, items in counts)
    marked = batch.project.marks.filter(source=None, tweet__in=batch.entries.values("item__tweet_id"))
    tweets = marked.values("tweet_id").distinct().count()
    given = batch.project.judgments.current().filter(item__in=batch.entries.values("item_id"))
    return [
        f"In all, {', '.join(parts)}{' and ' * bool(parts)}{last}.",
        _seen(given.exclude(suggestion="").exists()),
        f"They also marked the subjective words of {counted(tweets, 'tweet')}." * bool(tweets),
    ]


def _seen(has_suggestions: bool) -> str:
    if has_suggestions:
        return "Annotators saw a model's suggestion, but not each other's answers."
    return "On the labelling page, annotators saw neither each other's answers nor a model's."
