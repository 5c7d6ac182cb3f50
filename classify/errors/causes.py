"""Why the model was wrong, in a reviewer's opinion."""

from django.db import transaction

from annotate.models import Item, Project
from classify.errors.review import Review
from jobs.errors import UserError

# The first two are what section 6.1 of Jiang et al. found.
USUAL = ("Neutral taken as subjective", "Sentiment about something else", "Sarcasm", "Needs context", "Wrong label")
# One key for each cause. The letters leave out those that move between errors.
KEYS = "1234567890qwertyuiop"
MAX_NAME_LENGTH = 60


def causes_of(project: Project) -> list[str]:
    return [*USUAL, *project.causes.order_by("pk").values_list("name", flat=True)]


@transaction.atomic
def set_tag(project: Project, item: Item, name: str, *, is_on: bool = True) -> None:
    """A name that is not yet a cause becomes one."""
    name, known = " ".join(name.split()), causes_of(project)
    cause = next((cause for cause in known if cause.casefold() == name.casefold()), name)
    if not is_on:
        item.cause_tags.filter(cause=cause).delete()
        return
    if cause not in known:
        if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
            raise UserError(f"A cause needs a name of 1 to {MAX_NAME_LENGTH} characters.")
        if len(known) >= len(KEYS):
            raise UserError(f"A project can have at most {len(KEYS)} causes.")
        project.causes.get_or_create(name=name)
    item.cause_tags.get_or_create(project=project, cause=cause)


def count_causes(project: Project, review: Review) -> tuple[list[tuple[str, int]], int]:
    """Each cause with how many of this review's errors carry it, most first; and how many errors carry any."""
    errors = set(review.frozen.item_ids[review.is_error].tolist())
    counts, tagged = dict.fromkeys(causes_of(project), 0), set()
    for item_id, cause in project.cause_tags.values_list("item_id", "cause"):
        if item_id in errors:
            counts[cause] += 1
            tagged.add(item_id)
    return sorted(counts.items(), key=lambda pair: -pair[1]), len(tagged)
