"""The job behind the Classify button and `predict`: a text run, then the relaxed run that derives from it."""

from typing import Any

from annotate.models import Project
from classify.models import Model
from classify.results.stored import count_run
from classify.training import comparing, runs
from classify.training.borrowing import borrow
from classify.training.training_data import training_data
from classify.words.finding import find
from graph.lending import lend_bearings
from graph.relaxation.relations import LEARNED
from graph.relaxing import relax_run
from jobs.errors import UserError
from jobs.progress import Progress


def classify(progress: Progress, *, project_id: int, model_id: int, method: str | None = LEARNED) -> dict[str, Any]:
    """The model may be another project's. With no `method`, the labels are those of the text alone."""
    project, given = Project.objects.get(pk=project_id), Model.objects.visible().filter(pk=model_id).first()
    if given is None:
        raise UserError("The model has been deleted. Choose another, or train one.")
    if not project.items.exists():
        raise UserError(f"“{project.name}” has no items to classify. Name a target that its tweets mention.")
    with runs.drafting(progress):
        model = borrow(given, project, progress)
        if model != given:
            lend_bearings(given, model, progress)
        made = [text := runs.classify_text(model, progress)]
        if method:
            item_ids, probabilities = runs.load(text)
            relaxed = relax_run(text, item_ids, probabilities, method, progress)
            made.append(runs.derive(text, item_ids, relaxed, progress))
        runs.publish(*made)
    if model != given:
        comparing.refresh(project, training_data(project))
    count_run(None, run_id=made[-1].pk)  # Or the first visit to Results would wait for it.
    words = given.project.word_models.visible().first() or project.word_models.visible().first()
    found = find(progress, project_id=project_id, model_id=words.pk) if words else {}
    return {"items": made[-1].item_count, "changed": made[-1].changed_count} | found
