"""Files that repeat what the project has: its own exports, cumulative files, and a command that is run again."""

from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from annotate.corpus.filters import CorpusFilter
from annotate.corpus.targets import declare_target
from annotate.files.download import download
from annotate.files.undoing import obstacle
from annotate.judgments import annotator_for, note_model_shown, withdraw_judgment
from jobs.errors import Interrupted, UserError
from jobs.models import Job
from tests.annotate.files.test_importing import stop_at_second_chunk
from tests.building import answer, run_queued_jobs

TWEETS = "id,text,target\n1,Zorp is fine,Zorp\n2,Zorp is out,Zorp\n"
ANSWERS = "id,target,annotator,label\n"


def export(project, name, **options):
    return b"".join(download(name, CorpusFilter(project, {}), "csv", **options)).decode()


def messages(receipt):
    return " ".join(note["message"] for note in receipt["notes"])


@pytest.mark.parametrize("name", ["labels", "judgments"])
@pytest.mark.parametrize("for_sharing", [False, True])
def test_its_own_export_adds_nothing_to_a_project(project, ingest, name, for_sharing):
    ingest(TWEETS, ANSWERS + "1,Zorp,ana,positive\n")
    declare_target(project, "Zorp Inc", ["Zorp"])
    receipt = ingest(export(project, name, for_sharing=for_sharing))
    assert (receipt["added"], receipt["duplicates"], project.judgments.count()) == (0, 1, 1)


def test_labels_that_do_not_become_what_they_say_are_noted(project, ingest):
    ingest(TWEETS, ANSWERS + "1,Zorp,ana,positive\n1,Zorp,ana,negative\n")
    assert messages(ingest(ANSWERS + "1,Zorp,ana,negative\n")) == ""
    assert "has changed it since" in messages(ingest(ANSWERS + "1,Zorp,ana,positive\n"))
    assert "one more answer" in messages(ingest(export(project, "labels").replace("negative", "neutral")))


@pytest.mark.parametrize("said", [{"label": "neutral", "target": "Zorp"}, {"words": [[0, 4]]}])
def test_no_undo_of_answers_that_a_cumulative_file_repeats(project, ingest, said):
    ingest(TWEETS)
    for ids in ("1", "12"):
        ingest([{"id": each, "annotator": "ana"} | said for each in ids])
    assert "Undo that import first" in obstacle(project.imports.order_by("pk")[1])


def test_answers_are_blind_however_they_are_split_into_files_until_they_have_been_reviewed(project, ingest):
    ingest(TWEETS)
    withdrawn = answer(item := project.items.earliest("pk"), "cy", "neutral")
    withdraw_judgment(project, item.pk, withdrawn.annotator)
    note_model_shown([item.pk])
    ingest(*(f"{ANSWERS}1,Zorp,{name},positive\n" for name in ("ana", "bo")))
    assert "training only" in messages(ingest(ANSWERS + "1,Zorp,di,positive\n"))
    assert sorted(project.judgments.for_agreement().values_list("annotator__name", flat=True)) == ["ana", "bo"]


def test_an_account_is_told_from_an_imported_namesake_in_any_case(project, ingest):
    ingest(TWEETS, ANSWERS + "1,Zorp,Ana,positive\n")
    assert annotator_for(project, User.objects.create(username="ana")).name == "ana (2)"


def test_a_killed_command_that_is_run_again_makes_one_sample(project, ingest, monkeypatch):
    labelled = "text,label\nZorp 1,positive\nZorp 2,negative\nZorp 3,neutral\n"
    stop_at_second_chunk(monkeypatch, Interrupted)
    with pytest.raises(UserError):
        ingest(labelled, sample="random")
    Job.objects.update(state=Job.State.RUNNING, heartbeat_at=timezone.now() - timedelta(minutes=1))
    assert ingest(labelled, sample="random")["added"] == 3
    assert run_queued_jobs() == [] and not Job.objects.unfinished().exists()
    assert (project.imports.count(), project.batches.get().entries.count()) == (1, 3)


def test_a_search_that_was_stopped_is_made_again_by_the_next_import(project, ingest, monkeypatch):
    ingest("text\nZorp 1\nZorp 2\n")
    with monkeypatch.context() as stopped, pytest.raises(KeyboardInterrupt):
        stopped.setattr("annotate.files.importing.find_mentions", Mock(side_effect=KeyboardInterrupt))
        ingest("text\nZorp 3\n", targets=[["Zorp"]])
    assert ingest("text\nZorp 3\n", targets=[["Zorp"]])["items"] == 3


def test_no_undo_of_labels_that_a_later_file_made_a_test_set(project, ingest):
    for sample in ("", "test"):
        ingest("text,label\nZorp,neutral\n", sample=sample)
    assert "Undo that import first" in obstacle(project.imports.earliest("pk"))
