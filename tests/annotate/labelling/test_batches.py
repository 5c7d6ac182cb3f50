from collections import Counter

import pytest

from annotate.labelling.batches import batch_of_search, change_plan, draw_random
from annotate.labelling.methods import methods_paragraph
from annotate.labelling.progress import batch_progress
from annotate.sampling import BY_TARGET, sampled_labels
from jobs.errors import UserError
from tests.annotate.labelling.desks import Desk, add_batch
from tests.building import add_item, answer

PLAN = {"name": "Mine", "answers": 1, "overlap_percent": 0, "overlap_answers": 3, "check_percent": 5}
NEW = "/p/study/label/batches/new/"


@pytest.fixture
def corpus(project):
    zorp = [add_item(project, f"Zorp {number}", meta={"city": "AB"[number % 2]}) for number in range(12)]
    return zorp + [add_item(project, f"Blix {number}", "Blix") for number in range(3)]


def drawn(batch):
    return list(batch.entries.order_by("position", "item_id").values_list("item_id", flat=True))


def test_a_seed_repeats_a_draw(project, corpus):
    draws = []
    for seed in (1, 1, 2):
        batch = draw_random(project, 6, seed=seed)
        draws.append(drawn(batch))
        batch.delete()
    assert draws[0] == draws[1] != draws[2]


def test_the_number_of_a_deleted_sample_is_not_given_again(project, corpus, owner, client_of):
    client, form = client_of(owner), PLAN | {"name": "", "size": 2}
    for _ in range(2):
        client.post(NEW, form)
    client.post(f"/p/study/label/batches/{project.batches.earliest('pk').pk}/delete/")
    client.post(NEW, form)
    assert sorted(project.batches.values_list("name", flat=True)) == ["Random sample 2", "Random sample 3"]


def test_a_later_sample_draws_from_what_earlier_ones_left(project, corpus):
    first, second = draw_random(project, 10), draw_random(project, 10)
    assert sorted(drawn(first) + drawn(second)) == [item.pk for item in corpus]
    assert (first.frame["sizes"], second.frame["sizes"]) == ({"": 15}, {"": 5})
    with pytest.raises(UserError, match="already in a random sample"):
        draw_random(project, 1)


@pytest.mark.parametrize(
    ("stratify_by", "chances"), [(BY_TARGET, {0.25: 3, 1.0: 3}), ("meta:city", {2 / 6: 4, 2 / 3: 2})]
)
def test_the_weights_of_a_stratified_sample_add_up_to_the_corpus(project, corpus, ana, stratify_by, chances):
    batch = draw_random(project, 6, stratify_by=stratify_by)
    assert Counter(batch.entries.values_list("chance", flat=True)) == chances
    ana.finish()
    assert sum(1 / label.chance for label in sampled_labels(project)) == pytest.approx(15)


def test_a_sample_can_keep_to_some_targets(project, corpus):
    assert set(drawn(draw_random(project, 9, target_ids=[corpus[-1].target_id]))) == {item.pk for item in corpus[-3:]}


def test_retweets_and_duplicates_are_labelled_once_across_batches(project):
    retweet = add_item(project, "RT @ana: Zorp rocks", group_key=5, is_retweet=True)
    original, _ = (add_item(project, "Zorp rocks", group_key=5) for _ in range(2))
    assert list(draw_random(project, 5).entries.values_list("item", "copies")) == [(original.pk, 3)]
    assert drawn(batch_of_search(project, project.items.filter(pk=retweet.pk), name="Search")) == [original.pk]


def test_a_sample_with_suggestions_is_no_sample_for_scores(project, corpus):
    assert not draw_random(project, 15, shows_suggestions=True).is_random
    assert draw_random(project, 15).entries.count() == 15


@pytest.mark.parametrize("answers", [None, {"imported": "neutral"}])
def test_one_click_takes_a_new_owner_to_work_even_where_every_item_came_labelled(
    project, owner, client_of, ana, answers
):
    client = client_of(owner)
    assert "Import a file" in client.get("/p/study/label/").text
    items = [add_item(project, f"Zorp {number}", answers=answers) for number in range(5)]
    assert "Draw a sample and start" in client.get("/p/study/label/").text
    assert "Nothing to label just now" in ana.client.get("/p/study/label/").text
    for _ in range(2):
        assert "error" not in str(list(client.post("/p/study/label/batches/first/", follow=True).context["messages"]))
    assert project.batches.get().is_random
    assert sorted(ana.finish()) == [item.pk for item in items]


def test_the_form_draws_a_test_set_and_describes_it(project, corpus, owner, client_of):
    client = client_of(owner)
    assert "Column: city" in client.get(NEW).text
    fields = {"size": 6, "seed": 3, "stratify_by": "meta:city", "is_test": "on", "overlap_percent": 50}
    assert (
        "We drew 6 items, each a tweet and a target, at random from 15, in 3 strata by city (seed 3). Retweets and "
        "exact duplicates were labelled once. Each item was assigned to 1 annotator, and 50% of them to 3."
    ) in client.post(NEW, PLAN | fields, follow=True).text
    assert project.batches.get().is_test


@pytest.mark.parametrize("query", ["", "?q=blix"])
def test_the_form_works_as_it_comes(project, corpus, owner, client_of, query):
    client = client_of(owner)
    form = client.get(NEW + query).context["form"]
    client.post(NEW + query, {field.name: field.value() for field in form if field.value() is not None})
    assert project.batches.get().entries.exists()


def test_a_search_becomes_a_batch(project, corpus, owner, client_of):
    client = client_of(owner)
    assert "3 items match" in client.get(f"{NEW}?q=blix").text
    client.post(f"{NEW}?q=blix", PLAN)
    batch = project.batches.get()
    assert (set(drawn(batch)), batch.is_random) == ({item.pk for item in corpus[-3:]}, False)
    assert "Mine" in client.get("/p/study/label/batches/").text
    assert "No item matches" in client.post(f"{NEW}?q=nothing", PLAN).text


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"size": 10**9}, "less than or equal to 200000"),
        ({"size": 1, "stratify_by": "target"}, "2 strata, too many"),
        ({"is_test": "on", "shows_suggestions": "on"}, "labelled blind"),
        ({"answers": 3, "overlap_percent": 10}, "more people"),
        ({"targets": 10**30}, "valid choice"),
    ],
)
def test_a_plan_that_cannot_work_says_why(project, corpus, owner, client_of, fault, message):
    assert message in client_of(owner).post(NEW, PLAN | {"size": 5} | fault).text
    assert not project.batches.exists()


def test_raising_the_overlap_of_a_finished_batch_reopens_some_items(project, owner, client_of, ana, ben):
    add_batch(project, 10)
    ana.finish()
    client_of(owner).post(f"/p/study/label/batches/{project.batches.get().pk}/", PLAN | {"overlap_percent": 30})
    assert (len(ana.finish()), len(ben.finish())) == (0, 3)


def test_a_batch_with_answers_can_be_paused_but_not_deleted(project, owner, client_of, ana):
    add_batch(project, 3)
    client, url = client_of(owner), f"/p/study/label/batches/{project.batches.get().pk}/"
    ana.deal()
    ana.answer()
    assert "Pause it instead" in client.post(f"{url}delete/", follow=True).text
    client.post(f"{url}pause/")
    assert ana.deal() == []
    client.post(f"{url}pause/", {"resume": ""})
    assert len(ana.finish()) == 2
    add_batch(project, 1)
    client.post(f"/p/study/label/batches/{project.batches.latest('pk').pk}/delete/")
    assert project.batches.count() == 1


@pytest.mark.parametrize("percent", [0, 10, 20, 35, 50])
def test_a_smaller_overlap_asks_for_no_more_answers(project, percent):
    add_batch(project, 20, overlap_percent=50, overlap_answers=2)
    for name in ("ana", "bo"):
        Desk(project, name).finish()
    batch = project.batches.get()
    batch.overlap_percent = percent
    change_plan(batch)
    assert batch.entries.filter(answers_wanted=2).count() == percent // 5
    assert not batch.entries.filter(missing__gt=0).exists()


def test_the_methods_of_a_labelled_batch_rest_on_its_answers(project, corpus):
    draw_random(project, 2, seed=0, target_ids=[corpus[0].target_id])
    batch = draw_random(project, 4, seed=0, target_ids=[corpus[0].target_id], check_percent=0)
    desk = Desk(project, "ana")
    desk.deal()
    desk.answer()
    batch.answers, batch.asks_words = 2, True
    change_plan(batch)
    assert methods_paragraph(*batch_progress([batch])) == (
        "We drew 4 items, each a tweet and a target, at random from 10 about Zorp that no earlier sample had taken "
        "(seed 0). Retweets and exact duplicates were labelled once. In all, 3 items received 0 answers and 1 item "
        "received 1 answer. On the labelling page, annotators saw neither each other's answers nor a model's."
    )


def test_the_overlap_moves_only_when_its_numbers_change_and_then_to_the_most_answered(project):
    items = add_batch(project, 4, overlap_percent=25, overlap_answers=3)
    for item, count in zip(items, (0, 2, 3, 3), strict=True):
        for number in range(count):
            answer(item, f"person {number}", "neutral")
    batch, wanted = project.batches.get(), []
    for percent in (25, 50):
        batch.overlap_percent = percent
        change_plan(batch)
        wanted.append(list(batch.entries.order_by("position").values_list("answers_wanted", flat=True)))
    assert wanted == [[3, 1, 1, 1], [1, 1, 3, 3]]
