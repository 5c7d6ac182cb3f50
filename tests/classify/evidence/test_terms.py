import pytest
from django.urls import reverse

from classify.evidence.explaining import explain_sentence
from classify.evidence.terms import terms_of
from tests.building import add_item


def address(project):
    return reverse("target-terms", args=[project.slug, project.targets.get().pk])


def test_training_lists_what_it_found(project, model, adjudicator, client_of):
    kinds = client_of(adjudicator).get(address(project)).context["kinds"]
    found = {term.text: (kind, term.tweets) for kind, _, terms in kinds for term in terms}
    assert (found["battery"], found["it"]) == (("pmi", 9), ("coreference", 3))


def test_edits_reach_the_next_model_and_outlast_training(project, model, train, owner, client_of):
    def extended(model):
        return [
            words for words, _ in explain_sentence(model, "The battery and the chargers are bad", "Zorp")["reasons"]
        ]

    client = client_of(owner)
    client.post(address(project), {"strike": "battery"})
    client.post(address(project), {"add": " Charger , ,Customer  Service"})
    assert (extended(model), extended(train())) == (["battery"], ["chargers"])
    assert terms_of(project)["Zorp"].items() >= {"battery": "struck", "customer service": "added"}.items()

    client.post(address(project), {"restore": "battery"})
    client.post(address(project), {"strike": "charger"})
    assert extended(train()) == ["battery"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (" , ", "Type a word"),
        ("fine, one two three four five", "at most 4 words"),
        (",".join(f"w{number}" for number in range(201)), "200 added terms"),
        ("a\0", "Null characters"),
    ],
)
def test_bad_terms_are_refused_whole(project, owner, client_of, typed, cause):
    add_item(project, "Zorp")
    assert cause in client_of(owner).post(address(project), {"add": typed}).text
    assert terms_of(project) == {}


def test_only_owners_edit(project, adjudicator, annotator, client_of):
    add_item(project, "Zorp")
    assert "Add terms" not in client_of(adjudicator).get(address(project)).text
    assert client_of(adjudicator).post(address(project), {"add": "screen"}).status_code == 403
    assert client_of(annotator).get(address(project)).status_code == 403
