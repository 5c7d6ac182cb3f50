"""Start the word model's jobs. Training is named and not imported, since it brings SciPy with it."""

from django.core.files.uploadedfile import UploadedFile

from annotate.models import Project
from classify.training.lexicons import store_uploaded_lexicon
from classify.words import finding
from jobs import running
from jobs.errors import UserError
from jobs.models import Job

TRAIN, TITLE = "classify.words.training.train", "Training a word model"


def start_training(project: Project, seed: int, upload: UploadedFile | None) -> Job:
    """`upload` is a lexicon to use in place of the default."""
    lexicon = store_uploaded_lexicon(project, upload) if upload else ""
    return running.start(TRAIN, project.pk, TITLE, project_id=project.pk, seed=seed, lexicon=lexicon)


def start_finding(project: Project) -> Job:
    if not (model := project.word_models.visible().first()):
        raise UserError("There is no word model to run. Train one first.")
    return running.start(finding.find, project.pk, finding.TITLE, project_id=project.pk, model_id=model.pk)
