"""A finished study of the airline tweets, which can be grown to any size without classifying again."""

import csv
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib.auth.models import User
from django.db import connection, models, transaction

from annotate.bulk import update_rows
from annotate.corpus.search import rebuild_index
from annotate.corpus.totals import refresh_totals
from annotate.files.groups import own_key
from annotate.judgments import record_judgment
from annotate.labelling.batches import draw_random
from annotate.labels import SENTIMENTS
from annotate.models import Item, Project, Tweet, TweetWords
from annotate.projects.lifecycle import create_project
from annotate.sampling import BY_TARGET
from benchmarks.measuring import time_command
from benchmarks.tweets import SMALL, TARGETS, airline_tweets
from classify.models import Prediction
from classify.results.stored import count_run
from classify.training.runs import store_totals
from classify.words.models import FoundWords
from graph.models import Change, Summary

SAMPLE, SLIP = 1800, 0.1
SIMULATED = ("first", "second", "third")


def airline_study(owner: User) -> Project:
    """Three simulated annotators give a sample the corpus's own labels, and each slips now and then."""
    project, chance = create_project("Airlines", owner), random.Random(0)
    with TemporaryDirectory() as folder:
        with airline_tweets(Path(folder), SMALL).open(encoding="utf-8", newline="") as file:
            labels = {row["id"]: row["label"] for row in csv.DictReader(file)}
        unlabelled = airline_tweets(Path(folder), SMALL, labelled=False)
        time_command("ingest", project.name, str(unlabelled), *(f"--target={target}" for target in TARGETS))
    project.refresh_from_db()
    with transaction.atomic():
        team = [project.annotators.create(name=name) for name in SIMULATED]
        batch = draw_random(project, SAMPLE, stratify_by=BY_TARGET, seed=0, answers=len(team))
        for item_id, post_id in list(batch.entries.values_list("item_id", "item__tweet__post_id"))[:-100]:
            for annotator in team:
                label = chance.choice(SENTIMENTS) if chance.random() < SLIP else labels[post_id]
                record_judgment(project, item_id, annotator, label, batch=batch)
    time_command("train", project.name, "--model", "paper")
    time_command("train", project.name, "--model", "words")
    time_command("predict", project.name)
    return project


class Grower:
    """Copies a project's tweets, items and predictions inside the database. The labels stay as many as they were."""

    def __init__(self, project: Project) -> None:
        self.project, self.copies = project, 1
        self.step = max(table.objects.latest("pk").pk for table in (Tweet, Item, Prediction, FoundWords))

    def grow_to(self, copies: int) -> None:
        project = self.project
        with transaction.atomic():
            for number in range(self.copies, copies):
                self._copy_all(number * self.step)
                self._tell_apart(number)
        rebuild_index()
        refresh_totals(project)
        last = project.items.latest("pk").pk
        project.runs.update(last_item_id=last)
        for run in project.runs.all():
            store_totals(run)
        for summary in Summary.objects.filter(run__project=project):
            summary.totals = Change.objects.filter(run=summary.pk).totals()
            summary.save()
        for batch in project.batches.all():
            if frame := batch.frame:
                sizes = {stratum: size // self.copies * copies for stratum, size in frame["sizes"].items()}
                project.batches.filter(pk=batch.pk).update(frame=frame | {"last_item_id": last, "sizes": sizes})
                batch.entries.update(chance=models.F("chance") * self.copies / copies)
        count_run(None, run_id=project.runs.visible()[0].pk)
        self.copies = copies

    def _copy_all(self, shift: int) -> None:
        unlabelled = dict.fromkeys(("final_label", "final_source", "blind_label"), "''")
        self._copy(Tweet, shift, post_id=f"post_id || '-{shift}'", author=f"author || '{shift}'")
        self._copy(Item, shift, **unlabelled, answer_count="0", disagreement="0")
        for table in (TweetWords, Prediction, FoundWords):
            self._copy(table, shift)
        self._copy(Change, shift, outcome=f"'{Change.Outcome.UNLABELLED}'")

    def _tell_apart(self, number: int) -> None:
        """With their originals' texts, the copies would be duplicates that the next import has to join."""
        originals = self.project.tweets.filter(pk__lte=self.step).values_list("pk", "text")
        copies = {pk + number * self.step: f"{text} {number}" for pk, text in originals}
        update_rows(Tweet, ["text", "group_key"], [(text, own_key(text, ""), pk) for pk, text in copies.items()])

    def _copy(self, table: type[models.Model], shift: int, **changed: str) -> None:
        columns = [str(field.column) for field in table._meta.concrete_fields]
        changed |= {column: f"{column} + {shift}" for column in ("id", "tweet_id", "item_id")}
        values, name = ", ".join(changed.get(column, column) for column in columns), table._meta.db_table
        originals = f"SELECT {values} FROM {name} WHERE {table._meta.pk.column} <= {self.step}"
        with connection.cursor() as cursor:
            cursor.execute(f"INSERT INTO {name} ({', '.join(columns)}) {originals}")
