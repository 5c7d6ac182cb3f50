"""A batch in the words of a paper's methods section."""

from annotate.labelling.progress import BatchProgress
from annotate.models import Batch
from annotate.sampling import BY_META
from annotate.templatetags.components import counted


def methods_paragraph(progress: BatchProgress) -> str:
    batch = progress.batch
    size = batch.original_size or progress.items  # A file's batch has none until the file is in.
    sentences = [_selection(batch, counted(size, "item"))]
    if lost := size - progress.items:
        sentences.append(f"Of these items, {counted(lost, 'was,were')} later deleted, which left {progress.items:,}.")
    if not batch.source_id:
        overlap = f", and {batch.overlap_percent}% of them to {batch.overlap_answers}" if batch.overlap_percent else ""
        sentences += [
            "Retweets and exact duplicates were labelled once.",
            f"Each item was assigned to {counted(batch.answers, 'annotator')}{overlap}.",
            "Annotators saw a model's suggestion, but not each other's answers."
            if batch.shows_suggestions
            else "On the labelling page, annotators saw neither each other's answers nor a model's.",
        ]
    if batch.asks_words:
        sentences.append("They also marked the subjective words.")
    if batch.is_test:
        sentences.append("These items were held out of training, as a test set.")
    return " ".join(sentences)


def _selection(batch: Batch, items: str) -> str:
    if not batch.frame:
        return f"We selected {items}, each a tweet and a target. They are not a random sample for scores or shares."
    sizes, stratify_by = batch.frame["sizes"], batch.frame["stratify_by"].removeprefix(BY_META)
    strata = f", in {counted(len(sizes), 'stratum,strata')} by {stratify_by}" if stratify_by else ""
    seed = "" if batch.seed is None else f" (seed {batch.seed})"
    return f"We drew {items}, each a tweet and a target, at random from {sum(sizes.values()):,}{strata}{seed}."
