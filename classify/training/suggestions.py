from annotate.models import Project


def suggested_labels(project: Project, item_ids: list[int]) -> dict[int, str]:
    """The newest run's label for each item that it reached. The labelling queue finds this through the settings."""
    run = project.runs.visible().first()
    return dict(run.predictions.filter(item_id__in=item_ids).values_list("item_id", "label")) if run else {}
