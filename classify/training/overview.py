"""What the Models page says: what there is to train on, what was trained and run, and what to do next."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q

from annotate.models import Project
from classify.in_use import model_in_use
from classify.models import CHECKPOINT, Model, Run
from classify.training.comparing import Standings, standings
from classify.training.predicting import language_warning
from classify.training.train import OFFER_OF_PAPER, train
from classify.training.training_data import training_data
from jobs.models import Job, JobQuerySet
from jobs.running import path_of

TRAIN, CLASSIFY, REVIEW = "train", "classify", "review"


@dataclass(frozen=True)
class Overview:
    counts: dict[str, Any]
    basis: str
    missing: str
    left_out: str
    other_language: str
    model: Model | None
    runs: list[Run]
    unclassified: int
    jobs: list[Job]
    standings: Standings

    @property
    def labels_changed(self) -> bool:
        return bool(self.model and not self.model.borrowed_from and not self._is_up_to_date(self.model))

    @property
    def is_busy(self) -> bool:
        return any(not job.is_finished for job in self.jobs)

    @property
    def lacks_encoder(self) -> bool:
        return any(job.error.endswith(OFFER_OF_PAPER) for job in self.jobs)

    @property
    def refused_checkpoint(self) -> dict[str, str]:
        """What was typed, so that only the mistake has to be put right."""
        failed = (job.arguments for job in self.jobs if job.is_finished)
        return next((given.get("settings") or {} for given in failed if given.get("kind") == CHECKPOINT), {})

    @property
    def next_step(self) -> str:
        if not self.model:
            return TRAIN
        has_run = self.runs and self.runs[0].model == self.model
        return REVIEW if has_run and not self.unclassified else CLASSIFY

    def _is_up_to_date(self, model: Model) -> bool:
        return bool(model.card.get("fingerprint") == self.counts["fingerprint"])


def model_jobs(project: Project) -> JobQuerySet:
    """Training and classifying. The second belongs to the app above, which is known here only by its name."""
    ours = Q(function__startswith="classify.training.") | Q(function__startswith="graph.")
    return Job.objects.filter(ours, project_id=project.pk).exclude(function__startswith="classify.training.publishing.")


def last_training(project: Project) -> dict[str, Any]:
    """What was asked for, whether or not it succeeded."""
    jobs = Job.objects.filter(project_id=project.pk, function=path_of(train)).exclude(arguments__kind=CHECKPOINT)
    return dict(jobs.order_by("pk").values_list("arguments", flat=True).last() or {})


def overview(project: Project) -> Overview:
    data, runs = training_data(project), list(project.runs.visible().select_related("model", "base"))
    models, latest = list(project.models.visible()), model_jobs(project).order_by("-pk")[:10]
    model = model_in_use(project)
    return Overview(
        counts=data.counts(),
        basis=data.basis,
        missing=data.what_is_missing(),
        left_out=data.what_is_left_out(),
        other_language=language_warning(project, model.encoder if model else ""),
        model=model,
        standings=standings(project, models, data),
        runs=[run for run in runs if run.pk not in {other.base_id for other in runs}],
        unclassified=project.items.filter(pk__gt=runs[0].last_item_id).count() if runs else 0,
        jobs=[
            job for age, job in enumerate(latest) if not job.is_finished or (age == 0 and job.state == Job.State.FAILED)
        ],
    )
