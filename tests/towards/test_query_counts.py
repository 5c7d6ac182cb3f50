import io

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.judgments import record_decision
from annotate.labelling.batches import batch_of_items
from annotate.labelling.gold import make_gold
from annotate.labels import SENTIMENTS
from annotate.models import Project, Role
from annotate.people.invitations import invite
from jobs.models import Job
from tests.building import add_item
from tests.towards.walking import page_addresses


def query_counts(world, client):
    counts = {}
    for name, path in page_addresses(world.ids).items():
        client.get(path).getvalue()  # Fills the caches.
        with CaptureQueriesContext(connection) as queries:
            client.get(path).getvalue()
        counts[name] = len(queries)
    return counts


def add_more_of_everything(project, numbers):
    judge = project.annotators.get(name="annotator")
    for number in numbers:
        answers = {name: SENTIMENTS[(number + len(name)) % 3] for name in ("annotator", "wilhelmina", f"p{number}")}
        parent = project.tweets.latest("pk")
        item = add_item(project, f"I love Zorp, take {number}", answers=answers, reply_to=parent.post_id)
        other = add_item(project, item.tweet, f"Target {number}", answers)
        batch_of_items(project, [item.pk, other.pk], name=f"Batch {number}", answers=5)
        record_decision(project, other.pk, judge, "neutral")
        make_gold(other, "neutral", judge)
        project.memberships.create(user=User.objects.create(username=f"p{number}"), role=Role.ANNOTATOR)
        invite(project, Role.ANNOTATOR)
    for command in (["train", "--model", "paper"], ["predict"]):
        call_command(*command, project.name, stdout=io.StringIO())


def test_no_page_makes_more_queries_for_more_rows(world, client_of):
    project, client = Project.objects.get(slug=world.ids["slug"]), client_of(User.objects.get(username="owner"))
    # A job makes one more query once it seems stalled, and a corpus once it fills more than a page.
    Job.objects.update(state=Job.State.DONE)
    add_more_of_everything(project, range(15))
    before = query_counts(world, client)
    add_more_of_everything(project, range(15, 25))
    assert {
        name: (before[name], count) for name, count in query_counts(world, client).items() if count > before[name]
    } == {}
