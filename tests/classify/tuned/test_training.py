import subprocess
import sys

import pytest
from django.core.management import CommandError

from annotate.projects.lifecycle import create_project
from annotate.storage import files_under, project_path
from classify.encoder import SETTING
from classify.training.stored import load_estimator
from classify.training.transfer import download
from jobs.errors import Interrupted
from tests.classify.training import studies
from tests.classify.training.stopping import resume, stop_job
from tests.classify.training.studies import command, rows

WITHOUT_PYTORCH = """
import sys
class Absent:
    def find_spec(name, *_):
        if name in ("torch", "transformers"):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Absent)
from classify.model_file import load_model
print(load_model(sys.argv[1]).predict("Zorp is dreadful", "Zorp")[0].label)
"""


@pytest.fixture
def tiny(encoder, monkeypatch):
    monkeypatch.setenv(SETTING, encoder)
    monkeypatch.setattr("classify.training.train.items_per_second", lambda model: 1)


def test_it_trains_through_a_restart_and_serves_every_page(project, ingest, tiny, owner, client_of, tmp_path):
    ingest(rows(45, author="ann") + rows(3, start=60, label=None, author="ann"))
    ingest(rows(9, start=45), "test")
    job = stop_job(project, "classify.training.train.train", Interrupted, "Training the final model", 7, kind="tuned")
    assert [path.rpartition("/")[2] for path in files_under(project_path(project.pk, "training"))] == [
        "final-checkpoint"
    ]
    assert resume(job)["accuracy"] > 0.8
    assert command("predict", project.name)["items"] == 57
    client, item = client_of(owner), project.items.get(tweet__post_id="p47")
    page = client.get(f"/p/study/corpus/items/{item.pk}/evidence/").text
    assert "<bdi>dreadful</bdi>" in page and "without that word" in page and "stands in" not in page
    trained_on = project.items.get(tweet__post_id="p0")
    assert "a quick model that stands in" in client.get(f"/p/study/corpus/items/{trained_on.pk}/evidence/").text
    for name in ("models", "errors", "graph", "results"):
        assert client.get(f"/p/study/{name}/", follow=True).status_code == 200

    with download(project.models.get()) as stream:
        (path := tmp_path / "model.zip").write_bytes(stream.read())
    assert subprocess.check_output([sys.executable, "-c", WITHOUT_PYTORCH, path], text=True).strip() == "negative"


def test_a_borrower_is_told_how_many_scored_items_the_stand_in_answered(
    project, ingest, tiny, owner, client_of, tmp_path
):
    ingest(rows(12))
    ingest(rows(3, start=12), "test")
    command("train", project.name, "--model", "tuned")
    other = create_project("Other", owner)
    studies.ingest(other, tmp_path, rows(7, start=8))
    command("predict", other.name, "--model-from", project.name)
    page = client_of(owner).get(f"/p/other/models/{other.models.get().pk}/").text
    assert "was trained on 4 of these labelled items" in page and "that other model answered 4)" in page


def test_no_item_is_answered_by_a_network_that_learned_from_it(project, ingest, tiny, monkeypatch):
    from classify.tuned.estimator import TunedModel

    taught, fit = {}, TunedModel.fit

    def noting(self, examples, *arguments, **options):
        taught[fit(self, examples, *arguments, **options).network_.encoder] = {each.parse.text for each in examples}
        return self

    monkeypatch.setattr(TunedModel, "fit", noting)
    monkeypatch.setattr("classify.training.kinds.TUNED_LABELS", 1)
    ingest(rows(12))
    command("train", project.name, "--model", "tuned")
    model = project.models.get()
    answered = model.held_out.values_list("item__tweet__text", "fold")
    assert sorted(map(len, taught.values())) == [6, 6, 12] and len(answered) == 12
    assert not any(text in taught[load_estimator(model, fold).network_.encoder] for text, fold in answered)


def test_without_pytorch_the_page_and_the_command_say_how_to_add_it(project, ingest, owner, client_of, monkeypatch):
    monkeypatch.setattr("classify.networks.pytorch.find_spec", lambda name: None)
    ingest(rows())
    with pytest.raises(CommandError, match=r"needs PyTorch.*pip install"):
        command("train", project.name, "--model", "tuned")
    assert "pip install" in client_of(owner).get("/p/study/models/").text
