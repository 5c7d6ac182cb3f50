"""What the training job does for a kind that is slow to fit, shown with the paper model in its place."""

import pytest

from annotate.storage import files_under, project_path
from classify.errors.learning_curve import why_no_curve
from classify.jiang.estimator import PaperModel
from classify.training.describing import methods
from classify.training.kinds import KINDS, Kind
from classify.training.stored import load_estimator
from jobs.errors import Interrupted
from tests.classify.training.stopping import resume, stop_job
from tests.classify.training.studies import command, rows


@pytest.fixture
def fits(monkeypatch):
    """For each fit: its number of labels and the checkpoint that it found."""
    seen = []

    class Slow(PaperModel):
        def fit(self, examples, y, groups, workshop):
            seen.append((len(y), workshop.load()))
            workshop.save(b"half")
            workshop.report(1, 2)
            return super().fit(examples, y, groups)

    monkeypatch.setitem(KINDS, "slow", Kind("", "", "", is_slow=True, folds=lambda labels: 2, stand_in="paper"))
    monkeypatch.setattr(Kind, "load_class", lambda kind: Slow if kind.is_slow else PaperModel)
    return seen


def test_a_restart_repeats_no_finished_fold_and_resumes_the_last(project, ingest, fits):
    ingest(rows() + rows(1, start=30, label=None))
    resume(stop_job(project, "classify.training.train.train", Interrupted, "Training the final model", kind="slow"))
    assert fits == [(15, None), (15, None), (30, None), (30, b"half")]
    assert "by 2-fold" in methods(model := project.models.get()) and "too slow" in why_no_curve(model)
    assert not list(files_under(project_path(project.pk, "training")))
    assert command("predict", project.name)["items"] == 31


@pytest.mark.parametrize(("sample", "count"), [("", 1), ("random", 3)])
def test_a_stand_in_answers_only_where_no_score_or_share_rests_on_it(project, ingest, fits, sample, count):
    ingest(rows(), sample)
    ingest(rows(6, start=30), "test")
    command("train", project.name, "--model", "slow")
    model = project.models.get()
    assert len(fits) == count and type(load_estimator(model)) is not PaperModel
    assert (type(load_estimator(model, 0)) is PaperModel) == (count == 1)


@pytest.mark.parametrize(("sample", "notes"), [("", 1), ("test", 0)])
def test_the_comparison_says_whose_figures_fewer_folds_lowered(project, ingest, fits, owner, client_of, sample, notes):
    ingest(rows())
    ingest(rows(6, start=30), sample)
    for kind in ("slow", "paper"):
        command("train", project.name, "--model", kind)
    page = client_of(owner).get("/p/study/models/").text
    assert page.count("Model 1 was scored in 2 folds") == page.count("folds to save time") == notes
