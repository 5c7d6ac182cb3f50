import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotate.corpus.filters import CorpusFilter
from annotate.corpus.search import index_tweets
from annotate.models import Item, Tweet
from tests.building import add_item, add_tweet


def texts(client, **query):
    return [tweet.text for tweet in client.get(reverse("corpus", args=["study"]), query).context["page"].rows]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("zorp", [0, 1, 2]),
        ("ZORP battery", [0]),
        ("cafe", [1]),
        ('"battery died"', [0]),
        ('"died battery"', []),
        ("batt*", [0]),
        ("batt", []),
        ("zorp -battery", [1, 2]),
        ("😡", [2]),
        ("سيئة", [2]),
        ("电池", [3]),
        ("池电", []),
        ("can’t", [3]),
        ("' OR \"; -- % _ \\ NEAR(", []),
        ("!!!", []),
    ],
)
def test_search_matches_words(project, owner, client_of, query, found):
    stored = ["My Zorp battery died", "Café with @zorp_hq", "خدمة #Zorp😡😡 سيئة", "I can't: 手机电池不好", "..."]
    for text in stored:
        add_tweet(project, text)
    assert texts(client_of(owner), q=query) == [stored[index] for index in found]


def test_search_stays_inside_the_project(project, owner, outsider, client_of):
    add_tweet(outsider.memberships.get().project, "Zorp elsewhere")
    add_tweet(project, "Zorp here")
    assert texts(client_of(owner), q="zorp") == ["Zorp here"]


def test_a_deleted_tweet_leaves_the_index(project, owner, client_of):
    gone = add_tweet(project, "Zorp gone")
    key = gone.pk
    gone.delete()
    add_tweet(project, "Blix stays", pk=key)
    assert texts(client_of(owner), q="gone") == []


def test_target_and_label_must_hold_for_the_same_item(project, owner, client_of):
    zorp = add_item(project, "Zorp beats Blix", "Zorp", {"a": "positive"})
    add_item(project, zorp.tweet, "Blix", {"a": "negative"})
    assert texts(client_of(owner), target=zorp.target_id, label="positive") == ["Zorp beats Blix"]
    assert texts(client_of(owner), target=zorp.target_id, label="negative") == []


def test_pages_go_forwards_and_back_with_the_same_queries(project, owner, client_of, django_assert_max_num_queries):
    for number in range(120):
        add_item(project, f"Zorp {number}")
    client, url = client_of(owner), reverse("corpus", args=["study"])
    with django_assert_max_num_queries(9):
        first = client.get(url).context["page"]
    second = client.get(url, {"after": first.after}).context["page"]
    last = client.get(url, {"after": second.after}).context["page"]
    assert [tweet.text for page in (first, second, last) for tweet in page.rows] == [f"Zorp {n}" for n in range(120)]
    assert (first.before, last.after) == ("", "")
    assert client.get(url, {"before": last.before}).context["page"] == second
    assert client.get(url, {"before": second.before}).context["page"] == first


@pytest.mark.parametrize("query", ["after=x", "after=1_2", "after=nan", "after=" + "9" * 30, "label=odd", "q=%00"])
def test_a_damaged_address_is_refused(project, owner, client_of, query):
    assert client_of(owner).get(f"{reverse('corpus', args=['study'])}?{query}").status_code == 400


def test_a_tweet_is_shown_as_text_and_opens_by_keyboard(project, owner, page_of):
    add_item(project, "🇫🇷 Zorp <script>alert(1)</script>", answers={"a": "positive"})
    page = page_of(owner)
    page.goto(reverse("corpus", args=["study"]))
    expect(page.locator(".rows .text")).to_have_text("🇫🇷 Zorp <script>alert(1)</script>")
    expect(page.locator("mark.mention")).to_have_text("Zorp")
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("What this says about Zorp")


@pytest.mark.parametrize("nearby", [7, 80])
@pytest.mark.parametrize("query", [{"q": "zorp"}, {"q": "-blix"}, {"label": "neutral"}])
def test_a_search_pages_alike_however_far_apart_its_matches_are(query, nearby, project, owner, client_of, monkeypatch):
    for module in ("paging", "corpus.filters"):
        monkeypatch.setattr(f"annotate.{module}.NEARBY", nearby)
    texts = [f"{'Blix' if n % 3 == 0 else 'Zorp'} {n}" for n in range(170)]
    tweets = Tweet.objects.bulk_create(Tweet(project=project, post_id=text, text=text, group_key=0) for text in texts)
    index_tweets([(tweet.pk, tweet.text) for tweet in tweets])
    labelled = {"project": project, "target": project.targets.create(name="Zorp"), "final_label": "neutral"}
    Item.objects.bulk_create(Item(tweet=tweet, **labelled) for tweet in tweets if "Zorp" in tweet.text)
    client, wanted = client_of(owner), [text for text in texts if "Zorp" in text]

    def page(**cursor):
        return client.get(reverse("corpus", args=["study"]), query | cursor).context["page"]

    pages = [first := page(), second := page(after=first.after), last := page(after=second.after)]
    assert ([tweet.text for each in pages for tweet in each.rows], last.after) == (wanted, "")
    assert (page(before=last.before), page(before=second.before)) == (second, first)
    assert client.get(reverse("match-count", args=["study"]), query).text.strip() == "113 tweets"

    found, cursor = [], {}
    while not found or cursor["after"]:
        items = CorpusFilter(project, query).page_of_items(cursor, 20)
        found, cursor = found + items.rows, {"after": items.after}
    assert [item.tweet.text for item in found] == wanted
