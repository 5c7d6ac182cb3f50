"""Which of a project's models the pages turn to."""

from annotate.models import Project
from classify.models import Model, Run


def newest_run(project: Project) -> Run | None:
    return project.runs.visible().select_related("model").first()


def model_behind_results(project: Project, run: Run | None) -> Model | None:
    """That of the newest run, else the newest model."""
    return run.model if run else project.models.visible().first()


def model_in_use(project: Project) -> Model | None:
    """The newest model, unless someone has since chosen another to classify with."""
    run, newest = newest_run(project), project.models.visible().first()
    return run.model if run and newest and run.created_at > newest.created_at else newest
