"""Hand a classification to a worker. The job is named and not imported, since it brings the models with it."""

from django.urls import reverse

from annotate.models import Project
from classify.models import Model
from graph.relaxation.relations import LEARNED
from jobs import running
from jobs.models import Job

CLASSIFY = "graph.classifying.classify"


def start_classifying(project: Project, model: Model, method: str | None = LEARNED, then: str = "") -> Job:
    """`then` names the page that opens afterwards."""
    page = then if then in ("errors", "results") else "graph"
    title, next_url = f"Classifying with {model}", reverse(page, args=[project.slug])
    arguments = {"project_id": project.pk, "model_id": model.pk, "method": method}
    return running.start(CLASSIFY, project.pk, title, next_url=next_url, **arguments)
