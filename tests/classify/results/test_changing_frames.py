"""Shares where the project changes after its sample."""

import pytest

from annotate.corpus.targets import delete_target, find_mentions, set_aliases
from annotate.files.importing import import_paths
from annotate.labelling.batches import draw_random
from annotate.sampling import sampled_labels
from jobs.running import run_here
from tests.classify.results.studies import TRUTH, add_items, classify, label_sample, label_truly, shares


@pytest.fixture
def ingest(project, tmp_path):
    def run(rows, **options):
        path = tmp_path / f"{project.imports.count()}.csv"
        path.write_text("id,text,label\n" + "".join(f"{path.stem}-{n},{row}\n" for n, row in enumerate(rows)))
        import_paths(project, [path], **{"targets": [["Zorp"]]} | options)
        project.refresh_from_db()

    return run


def wave(name, word, count, labelled):
    return [f"Zorp {name}{n} is {word},{TRUTH[word] if n < labelled else ''}" for n in range(count)]


def test_each_wave_is_weighted_by_its_own_sample(project, ingest):
    ingest(wave("a", "superb", 80, 40), sample="random")
    ingest(wave("b", "awful", 120, 30), sample="random")
    assert [label.chance for label in sampled_labels(project)] == pytest.approx([0.5] * 40 + [0.25] * 30)
    classify(project)
    assert shares()["negative"]["estimate"] == pytest.approx(0.6)


def test_a_second_file_of_labels_alone_is_a_sample_of_the_whole_project(project, ingest):
    ingest(wave("a", "superb", 80, 10), sample="random")
    ingest(wave("b", "awful", 20, 20), sample="random")
    assert sampled_labels(project)[-1].chance == pytest.approx(20 / 90)


def test_an_imported_label_speaks_for_retweets_that_came_later(project, ingest):
    ingest(wave("a", "fine", 1, 1) + wave("b", "awful", 59, 39), sample="random")
    ingest(["RT @ana: Zorp a0 is fine,"] * 40 + wave("c", "superb", 20, 0))
    label_sample(project, 100)
    classify(project)
    neutral = shares()["neutral"]
    assert neutral["unsampled_items"] == 0 and neutral["estimate"] == pytest.approx(41 / 120)


def test_deleting_a_target_leaves_the_chances_of_the_rest(project):
    add_items(project, 100), add_items(project, 300, "Blix")
    batch = draw_random(project, 200, seed=1)
    delete_target(project, project.targets.get(name="Blix"))
    label_truly(batch)
    assert {label.chance for label in sampled_labels(project)} == {0.5}


def test_sampled_items_of_a_removed_alias_stand_for_themselves_alone(project, ingest):
    ingest(wave("a", "awful", 100, 0) + [f"Tin {n} is metal," for n in range(100)], targets=[["Zorp", "Tin"]])
    label_sample(project, 100)
    set_aliases(target := project.targets.get(), [])
    run_here(find_mentions, project.pk, "", project_id=project.pk, target_ids=[target.pk])
    assert {(label.label, label.chance) for label in sampled_labels(project)} == {
        ("negative", 0.5),
        ("not_about_target", 1),
    }
