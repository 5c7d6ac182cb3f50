from django.db.models import Count

from annotate.bulk import update_rows
from annotate.models import Project, Target


def refresh_totals(project: Project) -> None:
    """Store the counts that pages show. Call once after adding or removing tweets or items."""
    counts = dict(project.items.values_list("target_id").annotate(Count("pk")).order_by())
    stored = project.targets.values_list("pk", "item_count")
    update_rows(Target, ["item_count"], [(counts.get(pk, 0), pk) for pk, old in stored if old != counts.get(pk, 0)])
    project.tweet_count = project.tweets.filter(is_context=False).count()
    project.item_count = sum(counts.values())
    project.save(update_fields=["tweet_count", "item_count"])
