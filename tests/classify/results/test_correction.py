import pytest
from django.core.management import CommandError, call_command
from scipy.stats import binomtest

from annotate.corpus.targets import declare_target, delete_target, find_mentions, set_aliases
from annotate.files.erasing import erase_tweets
from annotate.files.importing import import_paths
from annotate.judgments import annotator_for, note_model_shown, record_decision
from annotate.labelling.batches import batch_of_items, draw_random
from annotate.sampling import BY_TARGET
from jobs import running
from tests.building import answer
from tests.classify.results.studies import TRUTH, WORDS, add_items, classify, label_sample, label_truly, shares, word_of


def holds(row, truth):
    return row["low"] <= truth <= row["high"]


def test_a_random_sample_corrects_the_models_count(project):
    add_items(project, 500)
    classify(project)
    label_sample(project, 120)
    found = shares()
    assert [found[label]["raw"] for label in ("positive", "neutral", "negative")] == [0.5, 0.1, 0.4]
    assert all(map(holds, found.values(), (0.2, 0.4, 0.4, 0, 0), strict=True))
    assert found["positive"]["high"] < 0.3
    assert (found["positive"]["method"], found["positive"]["sampled_labels"]) == ("corrected", 120)


def test_labels_that_are_no_random_sample_correct_nothing(project):
    items = add_items(project, 100)
    label_truly(batch_of_items(project, [item.pk for item in items[:40]], name="Picked"))
    answer(items[50], "bo", "negative")
    classify(project)
    row = shares()["positive"]
    assert (row["raw"], row["estimate"], row["low"], row["high"], row["sampled_labels"]) == (0.5, None, None, None, 0)


def test_a_file_declared_random_is_a_sample(project, tmp_path):
    rows = [f"Zorp {n} is {WORDS[n % 10]},Zorp,{TRUTH[WORDS[n % 10]] * (n < 50)}" for n in range(200)]
    (path := tmp_path / "tweets.csv").write_text("\n".join(["text,target,label", *rows]))
    import_paths(project, [path], sample="random")
    classify(project)
    assert [row["estimate"] for row in shares().values()] == pytest.approx([0.2, 0.4, 0.4, 0, 0])


def test_shares_follow_labels_given_after_the_run_but_not_corrections_that_a_model_prompted(project, owner):
    add_items(project, 100)
    classify(project)
    batch = draw_random(project, 40, seed=1)
    assert shares()["negative"]["estimate"] is None
    label_truly(batch, 20)
    row, negatives = shares()["negative"], list(project.items.filter(blind_label="negative"))
    assert (row["low"], row["high"]) == pytest.approx(binomtest(len(negatives), 20).proportion_ci(method="wilson"))
    answer(negatives[0], "ana", "positive")
    assert shares()["negative"]["estimate"] == pytest.approx((len(negatives) - 1) / 20)
    note_model_shown([negatives[1].pk])
    record_decision(project, negatives[1].pk, annotator_for(project, owner), "positive")
    assert shares()["negative"]["estimate"] == pytest.approx((len(negatives) - 1) / 20)


def test_off_target_items_stand_beside_the_shares(project):
    add_items(project, 60, words=["superb", "awful", "awful", "awful", "metal"])
    add_items(project, 5, "Meta", ["metal"])
    classify(project)
    label_sample(project, 65)
    assert [row["estimate"] for row in shares().values()] == pytest.approx([0.25, 0, 0.75, 0.2, 0])
    assert [row["estimate"] for row in shares(target="Meta").values()] == [None, None, None, 1, 0]


def test_a_sample_of_one_target_leaves_the_other_uncorrected(project):
    zorp = add_items(project, 50)[0].target_id
    add_items(project, 50, "Blix")
    classify(project)
    label_sample(project, 30, target_ids=[zorp], stratify_by=BY_TARGET)
    assert [shares(target=name)["neutral"]["method"] for name in ("Zorp", "Blix")] == ["corrected", "uncorrected"]


def test_retweets_count_once_or_each_time_and_share_their_label(project):
    original = add_items(project, 40)[0]
    retweet = {"text": f"RT @ana: {original.tweet.text}", "is_retweet": True}
    add_items(project, 50, fields=lambda _: retweet | {"group_key": original.tweet.group_key})
    add_items(project, 10, fields=lambda _: {"text": "RT @gone: Zorp is awful", "is_retweet": True, "group_key": 1})
    classify(project)
    assert word_of(original) == "superb"
    assert label_sample(project, 100).entries.count() == 41
    each, once = shares()["positive"], shares("--retweets-once")["positive"]
    assert (each["items"], each["count"], each["estimate"]) == (100, 70, pytest.approx(58 / 100))
    assert (once["items"], once["count"], once["estimate"]) == (41, 20, pytest.approx(8 / 41))


def test_a_few_later_tweets_widen_the_interval_by_all_that_they_might_say(project):
    add_items(project, 60)
    label_sample(project, 60)
    add_items(project, 2, words=["fine"])
    classify(project)
    row = shares()["neutral"]
    assert (row["unsampled_items"], row["low"], row["high"]) == (2, pytest.approx(24 / 62), pytest.approx(26 / 62))


def test_many_later_tweets_are_uncorrected_until_a_new_sample_is_labelled(project):
    add_items(project, 100)
    label_sample(project, 40)
    add_items(project, 100, words=["fine"])
    classify(project)
    assert (shares()["neutral"]["estimate"], shares()["neutral"]["unsampled_items"]) == (None, 100)
    assert shares("--only-sampled")["neutral"]["items"] == 100
    assert holds(shares("--only-sampled")["neutral"], 0.4)
    batch = draw_random(project, 80, seed=2)
    assert shares()["neutral"]["estimate"] is None
    label_truly(batch)
    assert holds(shares()["neutral"], 0.7)


def test_sampled_items_that_the_run_has_not_seen_are_left_out(project, capsys):
    add_items(project, 10)
    classify(project)
    add_items(project, 10, words=["awful"])
    label_sample(project, 20)
    assert (shares()["negative"]["sampled_labels"], shares()["negative"]["estimate"]) == (10, pytest.approx(0.4))
    call_command("shares", "study")
    printed = capsys.readouterr()
    assert "leave out 10 items" in printed.err
    assert "40.0% (16.8% to 68.7%), model's count 40.0%" in printed.out


def test_erased_tweets_leave_the_shares_and_the_stored_files(project, settings):
    items = add_items(project, 10, fields=lambda number: {"meta": {"town": f"town-{number}"}})
    classify(project)
    assert shares()["positive"]["items"] == 10
    folder = settings.STORAGES["default"]["OPTIONS"]["location"]

    def is_stored():
        return any(b"town-0" in path.read_bytes() for path in folder.rglob("*.npz"))

    assert is_stored()
    running.run_here(erase_tweets, project.pk, "Erasing", project_id=project.pk, tweet_ids=[items[0].tweet_id])
    assert not is_stored()
    assert shares()["positive"]["items"] == 9


def test_the_command_says_what_to_run_first(project):
    with pytest.raises(CommandError, match="towards predict"):
        shares()


def test_earlier_labels_that_a_draw_happens_to_hold_wait_for_their_turn(project):
    items = add_items(project, 200)
    label_truly(
        searched := batch_of_items(project, [item.pk for item in items if word_of(item) == "awful"], name="Awful")
    )
    project.judgments.update(batch=searched)
    classify(project)
    batch = draw_random(project, 120, seed=1)
    assert shares()["negative"]["estimate"] is None
    label_truly(batch, 40)
    assert shares()["negative"]["sampled_labels"] == 40 and holds(shares()["negative"], 0.4)


def test_a_deleted_target_leaves_the_run_and_its_successor_is_known_to_be_unclassified(project, capsys):
    zorp = add_items(project, 10)[0].target
    add_items(project, 4, "Blix")
    classify(project)
    assert shares()
    delete_target(project, zorp)
    renamed, _ = declare_target(project, "Zorp Inc", ["Zorp"])
    running.run_here(find_mentions, project.pk, "", project_id=project.pk, target_ids=[renamed.pk])
    call_command("shares", "study")
    assert "leave out 10 items" in capsys.readouterr().err
    run = classify(project)
    set_aliases(renamed, [])
    running.run_here(find_mentions, project.pk, "", project_id=project.pk, target_ids=[renamed.pk])
    run.refresh_from_db()
    assert run.item_count == 4
