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
        path.write_text("id,text,label\n" + "".join(f"{row}\n" for row in rows))
        import_paths(project, [path], **{"targets": [["Zorp"]]} | options)
        project.refresh_from_db()

    return run


def wave(name, word, count, labelled):
    return [f"{name}{n},Zorp {name}{n} is {word},{TRUTH[word] if n < labelled else ''}" for n in range(count)]


def test_each_wave_is_weighted_by_its_own_sample(project, ingest):
    ingest(wave("a", "superb", 80, 40), sample="random")
    ingest(wave("b", "awful", 120, 30), sample="random")
    assert [label.chance for label in sampled_labels(project)] == pytest.approx([0.5] * 40 + [0.25] * 30)
    classify(project)
    assert shares()["negative"]["estimate"] == pytest.approx(0.6)


def test_a_second_file_of_labels_alone_is_a_sample_of_the_whole_project(project, ingest):
    ingest(wave("a", "superb", 80, 10), sample="random")
    ingest(wave("b", "awful", 21, 20), sample="random")
    assert sampled_labels(project)[-1].chance == pytest.approx(20 / 91)


def test_more_labels_for_a_wave_count_for_that_wave(project, ingest):
    for name, labelled in (("a", 10), ("b", 10), ("b", 30), ("a", 20)):
        ingest(wave(name, "out", 40, labelled), sample="random")
    assert [label.chance for label in sampled_labels(project)] == pytest.approx([0.5] * 20 + [0.75] * 30)


def test_a_wave_corrects_nothing_until_the_draw_before_it_has_labels(project, ingest):
    ingest(wave("a", "superb", 80, 0))
    batch = draw_random(project, 40, target_ids=[project.targets.get().pk])
    ingest(wave("b", "awful", 120, 30), sample="random")
    classify(project)
    assert shares()["negative"]["method"] == "uncorrected"
    label_truly(batch)
    assert {label.chance for label in sampled_labels(project)} == {0.5, 0.25}
    assert shares()["negative"]["estimate"] == pytest.approx(0.6)


def test_an_imported_label_speaks_for_retweets_that_came_later(project, ingest):
    ingest(wave("a", "fine", 1, 1) + wave("b", "awful", 59, 39), sample="random")
    ingest([f"r{n},RT @ana: Zorp a0 is fine," for n in range(40)] + wave("c", "superb", 20, 0))
    label_sample(project, 100)
    ingest(wave("d", "awful", 30, 15), sample="random")
    classify(project)
    neutral = shares()["neutral"]
    assert neutral["unsampled_items"] == 0 and neutral["estimate"] == pytest.approx(41 / 150)


def test_deleting_a_target_leaves_the_chances_of_the_rest(project):
    add_items(project, 100), add_items(project, 300, "Blix")
    batch = draw_random(project, 200, seed=1)
    delete_target(project, project.targets.get(name="Blix"))
    label_truly(batch)
    assert {label.chance for label in sampled_labels(project)} == {0.5}


@pytest.mark.parametrize("labelled", [0, 50])
def test_sampled_items_of_a_removed_alias_stand_for_themselves_alone(project, ingest, labelled):
    others = [row.replace("Zorp", "Tin") for row in wave("b", "metal", 100, labelled)]
    ingest(wave("a", "awful", 100, labelled) + others, targets=[["Zorp", "Tin"]], sample="random")
    if not labelled:
        label_sample(project, 100)
    set_aliases(target := project.targets.get(), [])
    run_here(find_mentions, project.pk, "", project_id=project.pk, target_ids=[target.pk])
    assert {(label.label, label.chance) for label in sampled_labels(project)} == {
        ("negative", 0.5),
        ("not_about_target", 1),
    }
