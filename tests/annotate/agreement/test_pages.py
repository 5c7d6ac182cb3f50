import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from annotate.agreement import listing
from tests.building import add_item, answer

HOME = "/p/study/agreement/"
SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def client(client_of, adjudicator):
    return client_of(adjudicator)


def paths(project):
    first, second = project.annotators.order_by("pk")[:2]
    item = project.items.earliest("pk")
    people = ["people/", f"people/{first.pk}/", f"people/{first.pk}/{second.pk}/"]
    return [HOME + path for path in ("", "items/", "words/", "adjudicate/", f"adjudicate/{item.pk}/", *people)]


def links(response, pattern):
    return [unescape(link) for link in re.findall(r'href="([^"]*)"', response.text) if re.search(pattern, link)]


def listed(response):
    return [row[0] for row in response.context["rows"]]


def test_the_heat_map_leads_to_a_matrix_and_on_to_the_tweets(votes, client):
    items = votes("PP PP NN NN UU PU NU UU")
    overview = client.get(HOME)
    assert "0.647" in overview.text
    pair = client.get(links(overview, r"people/\d+/\d+/")[0])
    assert "0.64" in pair.text
    assert listed(pair) == items[5:7]
    cell = client.get(links(pair, "first=negative&amp;second=neutral")[0])
    assert cell.context["rows"] == [(items[6], [("ana", "negative"), ("ben", "neutral")], [])]


def test_each_count_opens_just_that_many_items_within_the_filters(project, votes, client):
    votes("PPN PUN XXU NN? UU-")
    votes("PN- NU-", "Blix")
    overview = client.get(HOME, {"target": project.targets.get(name="Zorp").pk})
    counts = re.findall(r'href="([^"]*/items/[^"]*)">(\d+)', overview.text)
    assert len(counts) == 10
    for link, count in counts:
        assert len(listed(client.get(unescape(link)))) == int(count), link


def test_lists_page_forwards_and_back(votes, client, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 2)
    items = votes("PN PP PN PN PP PN PN")
    pages = [client.get(f"{HOME}items/?kind=any")]
    while following := links(pages[-1], "after="):
        pages.append(client.get(f"{HOME}items/{following[0]}"))
    assert [item for page in pages for item in listed(page)] == [item for item in items if item.disagreement]
    assert listed(client.get(f"{HOME}items/{links(pages[-1], 'before=')[0]}")) == listed(pages[-2])


def test_every_pair_of_a_crowd_can_be_reached(project, client):
    for label in ("positive", "negative"):
        add_item(project, f"A {label} post", answers={f"worker {number}": label for number in range(14)})
    blocks = [client.get(f"{HOME}people/", {"down": down, "across": across}) for down in (1, 2) for across in (1, 2)]
    assert len({link for block in blocks for link in links(block, r"people/\d+/\d+/")}) == 14 * 13


@pytest.mark.parametrize("text", ["P- -N", "UU UU", "XX ?X", "PN"])
def test_every_page_copes_with_undefined_figures(project, votes, client, text):
    votes(text)
    for path in (*paths(project), f"{HOME}report/", f"{HOME}charts/pairs.svg"):
        for query in ({}, {"sentiments": 1})[: 1 if path.endswith(("report/", "svg")) else 2]:
            response = client.get(path, query)
            assert response.status_code == 200
            assert not re.search(r"\b(nan|None(?! of))\b", response.text), path


def test_no_overlap_says_how_to_get_some(client):
    assert "No overlap yet" in client.get(HOME).text
    assert "Draw a batch" in client.get(HOME).text


def test_annotators_and_outsiders_see_none_of_it(project, votes, client_of, annotator, outsider):
    votes("PN")
    for user, status in ((annotator, 403), (outsider, 404)):
        client = client_of(user)
        for path in (*paths(project), f"{HOME}report/", f"{HOME}charts/pairs.svg"):
            assert client.get(path).status_code == client.post(path, {"label": "neutral"}).status_code == status


def test_what_people_wrote_stays_text(project, votes, client):
    item = add_item(project, f"{SCRIPT} post", SCRIPT, {SCRIPT: "positive"})
    answer(item, "$ben$", "negative", note=SCRIPT)
    votes("PP NN")
    for annotator in project.annotators.all():
        item.tweet.marks.create(project=project, annotator=annotator, words=[[0, 9 + annotator.pk % 2 * 16]])
    for path in (*paths(project), f"{HOME}report/"):
        page = client.get(path).text
        assert "<script>" not in page
        assert "&lt;script&gt;" in page


def test_the_report_stands_alone_with_the_commands_figures(votes, client, command, tmp_path):
    votes("PP PP NN NN UU PU NU UU")
    response = client.get(f"{HOME}report/")
    assert response["Content-Disposition"] == 'attachment; filename="study-agreement.html"'
    methods = command("--json", "--report", tmp_path / "report.html")["methods"]
    for report in (response.text, (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert methods in unescape(report)
        assert report.count("<svg") == 2
        assert not re.findall(r'(?:href|src)="(?!#|data:)', report)


def test_query_counts_do_not_grow(project, votes, client):
    def counts():
        for path in paths(project):
            with CaptureQueriesContext(connection) as queries:
                client.get(path)
            yield len(queries)

    votes("PN NU")
    votes("PN", "Blix")
    few = list(counts())
    votes("PNUU NUPP UUNP " * 3, "Blix")
    assert list(counts()) == few


def test_no_query_string_breaks_a_page(project, votes, client):
    votes("PPN NU- UUU")
    names = "target batch guideline annotator sentiments kind label first second after before order page down show last"
    values = st.sampled_from(
        ["", "0", "1", "1.0", "-1", "9" * 30, "0.5_1", "neutral", "cannot_tell", "any", "\x00", "²"]
    )

    queries = st.dictionaries(st.sampled_from([*names.split(), "next"]), values | st.text(max_size=3), max_size=3)

    @settings(max_examples=150)
    @given(st.sampled_from(paths(project)), queries)
    def check(path, query):
        assert client.get(path, query).status_code in (200, 302, 400)

    check()
