import html
import re

from hypothesis import given
from hypothesis import strategies as st

from annotate.judgments import annotator_for
from annotate.labelling.gold import make_gold
from annotate.labelling.guidelines import add_example, as_html, current_guideline
from annotate.projects.lifecycle import create_project
from tests.building import add_item, answer

EDIT = "/p/study/label/guidelines/edit/"


def test_a_project_starts_with_the_default_and_keeps_every_version(project, owner, annotator, client_of):
    for _ in range(2):
        client_of(owner).post(EDIT, {"text": "Be **kind**\r\n\r\nand fair", "based_on": 1})
    reader = client_of(annotator)
    assert project.guidelines.count() == 2
    assert "Be <strong>kind</strong>" in reader.get("/p/study/label/guidelines/").text
    assert "Hard cases" in reader.get("/p/study/label/guidelines/1/").text


def test_an_editor_who_was_overtaken_is_told_and_keeps_their_text(project, owner, client_of):
    client = client_of(owner)
    client.post(EDIT, {"text": "Theirs", "based_on": 1})
    overtaken = client.post(EDIT, {"text": "Mine", "based_on": 1})
    assert "Version 2 was saved while you wrote" in overtaken.text
    assert current_guideline(project).text == "Theirs"
    client.post(EDIT, overtaken.context["form"].data)
    assert current_guideline(project).text == "Mine"


def test_a_preview_saves_nothing(project, owner, client_of):
    preview = client_of(owner).post(EDIT, {"text": "*new*", "based_on": 1}, HTTP_HX_REQUEST="true")
    assert (preview.text, current_guideline(project).version) == ("<p><em>new</em></p>\n", 1)


def test_markdown_runs_no_script_and_loads_nothing():
    page = as_html("<script>x</script> [a](javascript:x) ![b](c.png)\n\n| a |\n| --: |\n| 1 |")
    assert "<td>1</td>" in page
    assert not re.search(r'<script|href="javascript|<img|style=', page)


def test_an_example_shows_its_tweet_as_it_was_written(project):
    item = add_item(project, "Zorp")

    @given(st.text(" #*_`[]()<>&;|~-+=!\\1.a\n", min_size=1, max_size=12).filter(str.strip))
    def check(text):
        project.guidelines.all().delete()
        project.guidelines.create(version=1, text="Rules")
        item.tweet.text = text
        quoted = re.search("<blockquote>\n<p>([^<]*)</p>\n</blockquote>", as_html(add_example(item, "neutral").text))
        assert html.unescape(quoted[1]) == " ".join(text.split())

    check()


def test_an_example_is_added_once_and_stops_being_a_hidden_check(project, owner):
    item = add_item(project, "Zorp is grand")
    make_gold(item, "positive", annotator_for(project, owner))
    assert add_example(item, "positive", "Praise.") == add_example(item, "positive", "Praise.")
    assert current_guideline(project).text.endswith("> Zorp is grand\n\nTowards Zorp: **Positive**. Praise.")
    assert project.gold_items.get().is_practice


def test_a_versions_answers_open_the_agreement_under_that_version(project, owner, client_of):
    current_guideline(create_project("An earlier study"))
    answer(add_item(project, "Zorp"), "ana", "neutral", guideline=(guideline := current_guideline(project)))
    client = client_of(owner)
    [link] = re.findall(r'href="([^"]*\?guideline=\d+)"', client.get("/p/study/label/guidelines/").text)
    assert client.get(link).context["selection"].guideline == guideline
