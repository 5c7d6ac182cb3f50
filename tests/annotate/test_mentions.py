import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.mentions import MentionFinder, fold


@pytest.mark.parametrize(
    ("names", "text", "mentions"),
    [
        (["Meta"], "Metal fans hate Meta", ["Meta"]),
        (["Meta"], "#metalhead #Metal @metallica #MetaFail", ["#MetaFail"]),
        (
            ["Zorp"],
            "@zorp @ZorpHQ #zorp_fail #zorpfail #Zorp2",
            ["@zorp", "@ZorpHQ", "#zorp_fail", "#zorpfail", "#Zorp2"],
        ),
        (["Zorp"], "#ILoveZorp, #zorpington", ["#ILoveZorp"]),
        (["Zorp"], "Zorp's (zorp) ZORP😡 ❤️Zorp", ["Zorp", "zorp", "ZORP", "Zorp"]),
        (["Zorp"], "see https://example.com/zorp", []),
        (["Zorp"], "我喜欢Zorp手机", ["Zorp"]),
        (["手机"], "这个手机很好", ["手机"]),
        (["US Airways"], "@USAirways and us\nairways, not usairways", ["@USAirways", "us\nairways"]),
        (["American"], "@AmericanAir @americanair Americans", ["@AmericanAir", "@americanair"]),
        (["Zorp++"], "Zorp and Zorp++", ["Zorp++"]),
        (["Q.Z"], "QAZ or q.z", ["q.z"]),
        (["$BLX"], "BLX $BLXX $blx", ["$blx"]),
        (["Blix", "@BM"], "bm @BMW @bm_x @bm", ["@bm"]),
        (["Zorp", "Zorp Max", "#Zorp"], "Zorp Max #zorp", ["Zorp Max", "#zorp"]),
        (["O'Zorp"], "o’zorp", ["o’zorp"]),
        (["Café"], "CAFÉ cafés", ["CAFÉ"]),
    ],
)
def test_mentions(names, text, mentions):
    assert [text[start:end] for start, end in MentionFinder(names).find(text)] == mentions


def test_offsets_are_those_of_the_stored_text():
    assert MentionFinder(["Zorp"]).find("İyi İş: ZORP rocks") == [(8, 12)]


@given(st.text())
def test_folding_keeps_every_offset(text):
    assert len(fold(text)) == len(text)


@given(st.text(), st.text())
def test_a_name_between_spaces_is_found_in_any_text(before, after):
    spans = MentionFinder(["Zorp"]).find(f"{before} zOrP {after}")
    assert (len(before) + 1, len(before) + 5) in spans
    offsets = [offset for span in spans for offset in span]
    assert offsets == sorted(offsets)
