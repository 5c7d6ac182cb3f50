"""Two projects with one of everything, and five people who stand differently to the first.

It is built once by the product's own steps and then copied into each test, since training takes seconds.
"""

import io
import json
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import uuid4

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import transaction
from django.test import Client
from django.utils import timezone

from annotate.corpus.search import rebuild_index
from annotate.files.starting import start_import
from annotate.files.uploads import store_upload
from annotate.judgments import annotator_for, record_decision, record_judgment
from annotate.labelling.batches import batch_of_items
from annotate.labelling.gold import make_gold
from annotate.labelling.guidelines import current_guideline
from annotate.models import Lease, Marks, Role
from annotate.people.invitations import invite
from annotate.projects.lifecycle import create_project
from annotate.storage import PROJECTS, files_under, read_bytes, write_bytes
from jobs.models import Job
from tests.building import run_queued_jobs
from towards.api.tokens import make_token

PEOPLE = ("owner", "adjudicator", "annotator", "outsider", "anonymous")
# An annotator other than the one above, and words that only this colleague's answers hold.
COLLEAGUE, COLLEAGUES_NOTE = "wilhelmina", "Sarcasm, I reckon"
# In the name of everything in the second project, and nowhere in the first.
FOREIGN = "Quux"
FIRST_TWEET_ID = 1850000000000000001
WORDINGS = {
    "positive": ["I love {}", "{} is wonderful", "Well, that is {}"],
    "neutral": ["I walked past {}", "{} opens at nine", "Well, that is {}"],
    "negative": ["I hate {}", "{} is dreadful", "Well, that is {}"],
}


@dataclass
class World:
    ids: dict  # By the names that routes give them.
    foreign_ids: dict
    secrets: dict  # Each person's token and session.
    rows: dict
    files: dict

    def load(self):
        with transaction.atomic():
            for model, rows in self.rows.items():
                model.objects.bulk_create(model(**row) for row in rows)
            rebuild_index()
        self.restore_files()

    def restore_files(self):
        for path in self.files.keys() - set(files_under(PROJECTS)):
            write_bytes(path, self.files[path])

    def credentials(self, person):
        """The headers that sign this person in, both to the pages and to the API."""
        if person == "anonymous":
            return {}
        token, session = self.secrets[person]
        return {"Authorization": f"Bearer {token}", "Cookie": f"{settings.SESSION_COOKIE_NAME}={session}"}

    @contextmanager
    def untouched(self):
        """Take back whatever happens meanwhile."""
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
        if not all(map(default_storage.exists, self.files)):
            self.restore_files()


def build_world():
    with transaction.atomic():
        users = {name: User.objects.create_user(name) for name in (*PEOPLE[:-1], COLLEAGUE)}
        User.objects.filter(username="owner").update(is_superuser=True)
        study, other = create_project("Study", users["owner"]), create_project(f"{FOREIGN} study", users["outsider"])
        for name, role in (("adjudicator", Role.ADJUDICATOR), ("annotator", Role.ANNOTATOR)):
            study.memberships.create(user=users[name], role=role)
        study.memberships.create(user=users[COLLEAGUE], role=Role.ANNOTATOR)
        secrets = {name: (_token(user), _session(user)) for name, user in users.items()}
        ids = _fill(study, "Zorp", users["annotator"], users[COLLEAGUE])
        foreign_ids = _fill(other, FOREIGN, users["annotator"], User.objects.create_user(f"{FOREIGN}er"))
        ids["token_id"], foreign_ids["token_id"] = (users[name].tokens.get().pk for name in ("owner", "outsider"))
        made_by_migrations = ("Permission", "ContentType")
        models = [model for model in apps.get_models() if model.__name__ not in made_by_migrations]
        rows = {model: list(model.objects.values()) for model in models}
        transaction.set_rollback(True)
    return World(ids, foreign_ids, secrets, rows, {path: read_bytes(path) for path in files_under(PROJECTS)})


def _token(user):
    token, secret = make_token(user, "Tests")
    user.tokens.update(used_on=token.created_at.date())
    return secret


def _session(user):
    (client := Client()).force_login(user)
    return client.cookies[settings.SESSION_COOKIE_NAME].value


def _posts(target):
    """Each author keeps to one view. Their last tweet's words do not show which, so their others change its label."""
    for number in range(36):
        label = list(WORDINGS)[number // 3 % 3]
        yield {
            "id": str(FIRST_TWEET_ID + number),
            "text": f"{WORDINGS[label][number % 3].format(target)} {number}",
            "author": f"author{number // 3}",
            "created_at": f"2026-03-0{1 + number // 18}T12:{number:02}:00Z",
            "reply_to": str(FIRST_TWEET_ID + number - 1) if number % 3 == 1 else "",
            "target": target,
            "label": label if number < 33 else "",
            "region": "north" if number % 2 else "south",
        }
    yield {"id": str(FIRST_TWEET_ID), "text": f"A known id with another text about {target} is rejected"}


def _fill(project, target, annotator, colleague):
    content = "\n".join(map(json.dumps, _posts(target))).encode()
    source, draft = (store_upload(project, SimpleUploadedFile(f"{target}.jsonl", content)) for _ in range(2))
    start_import(source, [[target]], "random")
    run_queued_jobs()
    project.refresh_from_db()

    items = list(project.items.order_by("pk"))
    own, other = annotator_for(project, annotator), annotator_for(project, colleague)
    batch = batch_of_items(
        project, [item.pk for item in items[:12]], name=f"{target} batch", answers=3, check_percent=0
    )
    details = {"batch": batch, "guideline": current_guideline(project)}
    for place, item in enumerate(items[:8]):
        record_judgment(project, item.pk, other, item.final_label, note=COLLEAGUES_NOTE, **details)
        Marks.objects.create(project=project, tweet=item.tweet, annotator=other, words=[[0, 1]])
        if place < 4:
            answer = record_judgment(project, item.pk, own, "neutral", request_key=uuid4(), **details)
            Marks.objects.create(project=project, tweet=item.tweet, annotator=own, words=[])
    record_decision(project, items[1].pk, other, "positive", COLLEAGUES_NOTE)
    make_gold(items[3], "neutral", other, explanation=COLLEAGUES_NOTE)
    Lease.objects.create(item=items[4], annotator=own, batch=batch, purpose="label", expires_at=timezone.now())

    for command in (["train", "--model", "paper"], ["train", "--model", "words"], ["predict"]):
        call_command(*command, project.name, stdout=io.StringIO(), stderr=io.StringIO())
    return {
        "slug": project.slug,
        "annotator_id": own.pk,
        "batch_id": batch.pk,
        "draft_id": draft.pk,
        "first_id": own.pk,
        "gold_id": items[3].pk,
        "import_id": source.pk,
        "invitation": (invitation := invite(project, Role.ANNOTATOR)).token,
        "invitation_id": invitation.pk,
        "item_id": items[0].pk,
        "job_id": Job.objects.create(project_id=project.pk, title=f"At work on {target}", state="running").pk,
        "judgment_id": answer.pk,
        "leased_id": items[4].pk,
        "membership_id": project.memberships.latest("pk").pk,
        "model_id": project.models.visible().get().pk,
        "run_id": project.runs.visible().first().pk,
        "second_id": other.pk,
        "target_id": items[0].target_id,
        "tweet_id": items[0].tweet_id,
    }
