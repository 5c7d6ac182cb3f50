import html
import re

import pytest

from annotate.judgments import annotator_for
from annotate.labelling.gold import make_gold
from tests.annotate.labelling.desks import action, add_batch
from tests.building import add_item


@pytest.fixture
def dashboard(project, owner, client_of, ana):
    make_gold(add_item(project, "Zorp practice"), "neutral", annotator_for(project, owner), is_practice=True)
    add_batch(project, 6)
    ana.deal()
    ana.answer("positive", seconds=50)
    for label, seconds, note in [("positive", 10, ""), ("positive", 9999, "lunch"), ("negative", 5, "")]:
        ana.answer(label, seconds=seconds, note=note)
    ana.send(action("skip", ana.hand[0]))
    return client_of(owner).get("/p/study/label/team/")


def test_the_dashboard_gives_progress_pace_gold_accuracy_and_label_mix(dashboard):
    [person] = dashboard.context["people"]
    assert (person.mix, person.practice, person.notes, person.skipped) == ([2, 0, 1, 0, 0], (0, 1), 1, 1)
    assert person.per_hour == 3600 * 3 / (10 + 120 + 5)
    assert (dashboard.context["given"], dashboard.context["missing"]) == (3, 3)
    assert dashboard.context["hours_left"] == pytest.approx(135 / 3600)


def test_each_number_opens_the_answers_behind_it(dashboard):
    links = [html.unescape(link) for link in re.findall(r'href="([^"]*\?annotator=[^"]*)"', dashboard.text)]
    assert [len(dashboard.client.get(link).context["page"].rows) for link in links] == [3, 1, 2, 1, 1, 1]


@pytest.mark.parametrize("path", ["answers/?annotator=x", "answers/?label=x", "answers/?after=x", "?item=x"])
def test_a_bad_address_is_no_server_error(ana, path):
    assert ana.client.get(f"/p/study/label/{path}").status_code == 400
