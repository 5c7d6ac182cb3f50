import pytest

from annotate.sampling import sampled_labels
from tests.building import add_item, answer


def draw(project, items, sizes, last_item, stratify_by="", target_ids=(), **fields):
    frame = {"last_item_id": last_item.pk, "target_ids": list(target_ids), "stratify_by": stratify_by, "sizes": sizes}
    batch = project.batches.create(name="Sample", frame=frame, **fields)
    for position, item in enumerate(items):
        stratum = item.tweet.meta["region"] if stratify_by else ""
        drawn = 1 if stratify_by else len(items)
        batch.entries.create(item=item, position=position, stratum=stratum, chance=drawn / sizes[stratum])
        if position < 2:
            answer(item, "a", "positive")


@pytest.fixture
def items(project):
    return [add_item(project, f"Zorp {n}", meta={"region": "north" if n < 2 else "south"}) for n in range(10)]


def chances(project, **options):
    return {label.item_id: pytest.approx(label.chance) for label in sampled_labels(project, **options)}


def test_a_half_labelled_sample_weighs_by_what_is_labelled(project, items):
    draw(project, items[:4], {"": 10}, items[-1])
    answer(items[9], "a", "negative")
    assert chances(project) == {items[0].pk: 0.2, items[1].pk: 0.2}


def test_each_stratum_has_its_own_chance(project, items):
    draw(project, [items[0], items[5]], {"north": 2, "south": 8}, items[-1], "meta:region")
    assert chances(project) == {items[0].pk: 1 / 2, items[5].pk: 1 / 8}


def test_two_samples_in_turn_are_one_larger_sample(project, items):
    draw(project, items[:2], {"": 10}, items[-1])
    draw(project, items[2:4], {"": 8}, items[-1], is_test=True)
    assert chances(project) == {item.pk: 0.4 for item in items[:4]}
    assert chances(project, test_only=True) == {item.pk: 0.25 for item in items[2:4]}


def test_an_item_added_after_a_draw_had_no_chance_in_it(project, items):
    draw(project, items[:2], {"": 5}, items[4])
    draw(project, [items[2], items[9]], {"": 8}, items[-1])
    assert chances(project)[items[2].pk] == 1 - (3 / 5) * (6 / 8)
    assert chances(project)[items[9].pk] == 2 / 8
