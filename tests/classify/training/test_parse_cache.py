from annotate.files.erasing import erase_tweets
from annotate.storage import files_under, project_path, read_bytes, write_bytes
from classify.linguistics import parses
from classify.training import parse_cache, questions
from classify.training.predicting import examples_of
from jobs import running
from tests.classify.training.studies import command, rows


def shards(project):
    return list(files_under(project_path(project.pk, "parses")))


def stored_texts(project):
    return {parse.text for path in shards(project) for parse in parses.loads(read_bytes(path))}


def test_each_tweet_is_parsed_once_for_every_target_model_and_run(project, ingest, parsed_texts, monkeypatch):
    monkeypatch.setattr(parse_cache, "BATCH", 5)
    monkeypatch.setattr(parse_cache, "SHARD", 4)
    ingest(rows() + rows(target="Blix", label=None))
    command("train", project.name, "--model", "paper")
    ingest(rows(9, start=30, label=None))
    for arguments in (["predict"], ["train", "--model", "paper"], ["predict"]):
        command(arguments[0], project.name, *arguments[1:])
    assert sorted(parsed_texts) == sorted(row["text"] for row in rows(39))


def test_a_tweet_that_takes_a_fuller_text_is_parsed_again(project, ingest):
    ingest(rows(1))
    examples_of(project.items.all())
    project.tweets.update(text="Zorp is wonderful in every way")
    assert examples_of(project.items.all())[0].parse.words[-1] == "way"
    assert stored_texts(project) == {"Zorp is wonderful in every way"}


def test_a_damaged_shard_is_made_again(project, ingest):
    ingest(rows(1))
    before = examples_of(project.items.all())
    [path] = shards(project)
    write_bytes(path, read_bytes(path)[:-9])
    assert examples_of(project.items.all()) == before


def test_erased_tweets_leave_the_cache_and_the_totals(project, model, parsed_texts):
    command("predict", project.name)
    write_bytes(project_path(project.pk, "parses", "an-earlier-parser", 0), read_bytes(shards(project)[0]))
    gone = project.tweets.get(post_id="p0")
    running.run_here(erase_tweets, project.pk, "Erasing", project_id=project.pk, tweet_ids=[gone.pk])
    assert stored_texts(project) == {row["text"] for row in rows(29, start=1)}
    assert [run.item_count for run in project.runs.visible()] == [29, 29]
    assert command("predict", project.name)["items"] == 29 and not parsed_texts


def test_a_tweet_erased_while_it_is_parsed_does_not_stay(project, ingest):
    ingest(rows(2))
    asked = list(questions.of_tweets(project.tweets.values_list("pk", flat=True)))
    project.tweets.filter(post_id="p0").delete()
    list(parse_cache.with_parses(project.pk, asked))
    assert stored_texts(project) == {rows(2)[1]["text"]}
