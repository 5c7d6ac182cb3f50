"""Build the demo project by the same steps as any study, so that every page has something on it."""

import io
import random
import tempfile
from pathlib import Path
from typing import Any

import orjson
from django.core.management import call_command
from django.db import transaction

from annotate.files.importing import import_paths
from annotate.judgments import record_decision, record_judgment
from annotate.labelling.batches import draw_random
from annotate.labelling.guidelines import current_guideline
from annotate.labels import CODES, NEUTRAL
from annotate.models import Annotator, Marks, Project
from annotate.projects.lifecycle import create_project
from classify.errors.causes import USUAL, set_tag
from classify.errors.learning_curve import draw_curve
from classify.errors.review import review_of, subjects
from jobs import running
from towards.demo.annotators import TEAM

Post = dict[str, Any]

POSTS = Path(__file__).with_name("posts.jsonl")
NAME = "Demo"
TARGETS = (["Zorp", "@ZorpHQ"], ["Blix", "@BlixMobile"], ["Quillo", "@QuilloApp"], ["Vantle", "@RideVantle"])
MODEL_LABELLED = ("labels", "doubt", "subjective")
SEED = 1
SAMPLE_SIZE = 470
LEFT_FOR_THE_VISITOR = 30


def build_demo() -> Project:
    posts = {post["id"]: post for post in map(orjson.loads, POSTS.read_bytes().splitlines())}
    taken = Project.objects.filter(name=NAME).exists()
    project = create_project(f"{NAME} (invented)" if taken else NAME, is_demo=True)
    with tempfile.TemporaryDirectory() as folder:
        unlabelled = (
            {key: value for key, value in post.items() if key not in MODEL_LABELLED} for post in posts.values()
        )
        (path := Path(folder) / "invented-posts.jsonl").write_bytes(b"\n".join(map(orjson.dumps, unlabelled)))
        import_paths(project, [path], targets=TARGETS)
    _label(project, posts)
    return project


@transaction.atomic
def _label(project: Project, posts: dict[str, Post]) -> None:
    chance, guideline = random.Random(SEED), current_guideline(project)
    team = {simulated: project.annotators.create(name=simulated.name) for simulated in TEAM}
    batch = draw_random(project, SAMPLE_SIZE, seed=SEED, answers=len(TEAM), asks_words=True, check_percent=0)
    entries = list(batch.entries.select_related("item__tweet", "item__target").order_by("position", "item_id"))
    for entry in entries[:-LEFT_FOR_THE_VISITOR]:
        item, post = entry.item, posts[entry.item.tweet.post_id]
        for simulated, annotator in team.items():
            label = simulated.answer(post, item.target.name, chance)
            seconds = simulated.seconds * chance.lognormvariate(0, 0.4)
            record_judgment(project, item.pk, annotator, label, batch=batch, guideline=guideline, seconds=seconds)
            marks = {"project": project, "words": simulated.marks(post, chance)}
            Marks.objects.get_or_create(tweet=item.tweet, annotator=annotator, defaults=marks)
    _settle_some(project, posts, team[TEAM[0]])


def _settle_some(project: Project, posts: dict[str, Post], adjudicator: Annotator) -> None:
    for item in project.items.filter(disagreement__gt=0).select_related("tweet", "target").order_by("pk")[:20]:
        record_decision(project, item.pk, adjudicator, posts[item.tweet.post_id]["labels"][item.target.name])


def add_models(project: Project) -> None:
    """This part needs downloads, and may fail without them."""
    call_command("train", project.name, model="paper", stdout=(unread := io.StringIO()))
    call_command("train", project.name, model="words", stdout=unread)
    call_command("predict", project.name, stdout=unread)
    subject = subjects(project)[0]
    running.run_here(draw_curve, project.pk, "Drawing a learning curve", model_id=subject.model.pk)

    # The two causes that follow from the labels alone, so that the chart of causes is not empty.
    review = review_of(project, subject)
    as_subjective = review.is_error & (review.frozen.scoring == CODES[NEUTRAL])
    for cause, rows in zip(USUAL, (as_subjective, review.is_error & review.traits.has_other_target), strict=False):
        for item in project.items.filter(pk__in=review.frozen.item_ids[rows][:12].tolist()):
            set_tag(project, item, cause)
