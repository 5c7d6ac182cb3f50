import html
import re
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from annotate.charts import bar_chart
from annotate.templatetags.components import highlight, number, percent
from annotate.words import word_spans

spans = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)).map(sorted))


@given(st.text("<>&\"' a😂", max_size=30), spans, spans)
def test_highlighting_keeps_the_text_as_text(text, mentions, words):
    without_marks = re.sub(r'<mark class="[a-z ]+">|</mark>', "", highlight(text, mention=mentions, subjective=words))
    assert "<" not in without_marks
    assert html.unescape(without_marks) == text


def test_overlapping_spans_carry_both_classes():
    assert highlight("abc", mention=[[0, 2]], subjective=[[1, 3]]) == (
        '<mark class="mention">a</mark><mark class="mention subjective">b</mark><mark class="subjective">c</mark>'
    )


def test_figures_that_do_not_exist_are_a_dash():
    assert [percent(None), percent(float("nan")), percent(0.1234, 1), number(-0.001, 2)] == ["–", "–", "12.3%", "0.00"]


def test_a_charts_labels_stay_text():
    svg = ElementTree.fromstring(bar_chart(["$BLX or $ZRP", "<script>\x07"], [1, 2], "Tweets"))
    assert {"$BLX or $ZRP", "<script> "} <= set(svg.itertext())


def test_words_are_counted_in_code_points():
    assert word_spans("🇫🇷👍🏽 Zorp isn’t superb!") == [(0, 2), (2, 4), (5, 9), (10, 15), (16, 22)]
    assert word_spans("خدمة Zorp سيئة جدا")[2] == (10, 14)
