import pytest

from annotate.models import Item, Tweet
from annotate.prepared import MOST_VALUES, prepared
from tests.building import add_item

pytestmark = pytest.mark.each_database


def test_rows_are_the_orms_for_any_length_of_list(project):
    pks = [add_item(project, f"Zorp {number}").pk for number in range(MOST_VALUES + 2)]

    def build(items, owner):
        chosen = Item.objects.filter(project=owner, model_shown=False, pk__in=items)
        return chosen.order_by("-pk").values_list("id", "is_given", "final_label")

    rows = prepared(build)
    for items in ([], pks[:1], pks[1:2], pks[3:6], pks, [pks[0], 2**70]):
        assert repr(rows(items, project.pk)) == repr(list(build(items, project.pk)))
    assert rows(pks[:1], project.pk + 1) == []


def test_objects_come_whole_and_arguments_stay_text(project):
    text = "100% '); -- %s"
    tweet = add_item(project, text, meta={"party": "Green"}).tweet
    [found] = prepared(lambda wanted: Tweet.objects.filter(text=wanted))(text)
    assert (found, found.meta, found.is_context) == (tweet, {"party": "Green"}, False)
