"""An annotator at the queue, sending what the labelling page would."""

from datetime import timedelta
from uuid import uuid4

from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotate.judgments import annotator_for
from annotate.labelling.batches import batch_of_items
from annotate.labelling.exchange import signature
from annotate.models import Lease, Role
from tests.building import add_item


def add_batch(project, texts, **plan):
    """`texts` may be a number of them. Returns the items in the order in which they are dealt."""
    if isinstance(texts, int):
        texts = [f"Zorp post {project.tweets.count() + number}" for number in range(texts)]
    items = [add_item(project, text) for text in texts]
    batch_of_items(project, [item.pk for item in items], **{"name": "A batch", "check_percent": 0} | plan)
    return items


def let_leases_run_out():
    Lease.objects.update(expires_at=timezone.now() - timedelta(seconds=1))


def action(kind, item, **fields):
    return {"kind": kind, "key": uuid4().hex, "item": item, **fields}


class Desk:
    def __init__(self, project, name, role=Role.ANNOTATOR):
        self.user = User.objects.create_user(name)
        self.membership = project.memberships.create(user=self.user, role=role)
        self.annotator = annotator_for(project, self.user)
        self.client = Client()
        self.client.force_login(self.user)
        self.url = reverse("label-queue", args=[project.slug])
        self.message = {"signature": signature(project, self.annotator), "tab": uuid4().hex}
        self.hand, self.cards = [], {}

    def post(self, **message):
        return self.client.post(self.url, self.message | message, "application/json", HTTP_ACCEPT="application/json")

    def send(self, *actions, **message):
        done = {each.get("item") for each in actions if each.get("kind") != "undo"}
        reply = self.post(
            actions=actions, **{"held": [item for item in self.hand if item not in done]} | message
        ).json()
        self.hand = reply["hand"]
        self.cards |= {card["item"]: card for card in reply["cards"]}
        return reply

    def deal(self):
        return self.send()["hand"]

    def answer(self, label="positive", **fields):
        return self.send(action("answer", self.hand[0], label=label, **fields))

    def finish(self, label="positive"):
        """Answer until nothing is dealt. Returns the items in order."""
        answered = []
        self.deal()
        while self.hand:
            answered.append(self.hand[0])
            assert "refused" not in self.answer(label)["results"][0]
        return answered

    def left(self):
        return self.send(wants_progress=True)["progress"]["left"]
