"""What stands between a table's shares and their correction, and the sample that would mend it."""

from dataclasses import dataclass

from classify.results.groups import Group

# Gives about 4 points either way.
LABELS_PER_TARGET = 300
# With more targets than this, an equal share for each is more than a team can label.
MOST_STRATA = 20


@dataclass(frozen=True)
class Needs:
    without_sample: list[Group]
    outgrown: list[Group]  # Uncorrected, since too many of their items came after the sample.
    thin: list[Group]
    added_since: int  # Items that came after the sample, in groups that have one.
    target_ids: list[str]  # To draw from, in equal numbers. Empty for one draw over the whole project.
    size: int


def needs_of(targets: list[Group]) -> Needs | None:
    """Each group is a whole target, keyed by its id."""
    lacking = [group for group in targets if group.method != "corrected" or group.unsampled]
    lacking = [group for group in lacking if group.labels < group.items]
    if not lacking:
        return None
    is_stratified = len(lacking) <= MOST_STRATA
    size = sum(min(LABELS_PER_TARGET, group.items - group.labels) for group in lacking[:MOST_STRATA])
    with_sample = [group for group in lacking if group.unsampled < group.items]
    return Needs(
        without_sample=[group for group in lacking if group.unsampled == group.items],
        outgrown=[group for group in with_sample if group.unsampled and group.method == "uncorrected"],
        thin=[group for group in with_sample if group.method == "wilson" or not group.unsampled],
        added_since=sum(group.unsampled for group in with_sample),
        target_ids=[group.key for group in lacking] if is_stratified else [],
        size=size,
    )
