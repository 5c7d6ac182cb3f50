"""Every page and API route, as owner, adjudicator, annotator, outsider and anonymous. routes.py has the table."""

import json
import re

import pytest
from django.db.models import Case, Value, When

from annotate.final_labels import refresh_final_labels
from annotate.labelling.exchange import signature
from annotate.models import Annotator, GoldItem, Marks, Project
from annotate.projects.lifecycle import create_project
from benchmarks.addresses import routes
from tests.towards.routes import ACCOUNT, ADJUDICATOR, ANNOTATOR, ANYONE, API, OWNER
from tests.towards.walking import METHODS, ROUTES, Walker, address, filled, known_routes, methods_of
from tests.towards.world import COLLEAGUE, COLLEAGUES_NOTE, FOREIGN, PEOPLE

LEVELS = dict(zip(PEOPLE, (OWNER, ADJUDICATOR, ANNOTATOR, ACCOUNT, ANYONE), strict=True))
# For a change. Most rows send an empty form, whose refusal shows that the gate was passed.
LET_IN = {200, 201, 202, 204, 302, 400, 415, 422}


@pytest.fixture
def walker(world):
    return Walker(world)


def test_the_table_knows_every_route():
    found = list(routes())
    assert [(name, pattern) for name, pattern, _ in found if name not in ROUTES] == [], "add a row to routes.py"
    assert sorted(ROUTES) == sorted(name for name, _, _ in found), "a row has no route, or two routes share a name"
    for name, _, view in found:
        if name in API:
            assert set(methods_of(API[name])) == {method for method in METHODS if hasattr(view.cls, method)}, name


def outcomes_allowed(name, pattern, route, method, person):
    needs = methods_of(route)
    # A page does not ask which methods it is meant for, so it must refuse the others to the same people.
    needed = needs.get(method, min(needs.values()))
    if LEVELS[person] >= needed:
        if route.belongs_to not in ("", person):
            return {404}
        return None if method not in needs else {200, 302} if method == "get" else LET_IN
    if person == "anonymous":
        return {401} if name in API else {"sign-in"}
    return {404} if person == "outsider" and "<slug:slug>" in pattern else {403}


@pytest.mark.parametrize("person", PEOPLE)
def test_each_route_admits_only_whom_the_table_names(world, walker, person):
    faults = []
    for name, pattern, route in known_routes():
        for method in methods_of(route) if name in API else ("get", "post"):
            if allowed := outcomes_allowed(name, pattern, route, method, person):
                got = walker.ask(person, method, address(pattern, route, world.ids), filled(route.body, world.ids))
                outcome = "sign-in" if got.location.startswith("/sign-in/?") else got.status
                if outcome not in allowed:
                    faults.append(f"{method} {name} gave {outcome}, and not {allowed}")
                if len(allowed) == 1 and (got.changed or "Zorp" in got.text):
                    faults.append(f"{method} {name} refused, yet showed the project or wrote to {got.changed}")
                if person != "outsider" and name != "accounts" and FOREIGN in got.text:
                    faults.append(f"{method} {name} showed the other project")
    assert not faults, "\n".join(faults)


def test_no_id_reaches_into_another_project(world, walker):
    """The annotator has answers and a lease there too, as someone does who was removed from it."""
    faults, tried = [], 0
    for name, pattern, route in known_routes():
        for method, level in methods_of(route).items():
            person = "annotator" if level == ANNOTATOR else "owner"
            own = address(pattern, route, world.ids), method != "get" and filled(route.body, world.ids)
            for key in (key for key in world.ids if key.endswith("_id")):
                ids = world.ids | {key: world.foreign_ids[key]}
                if (foreign := (address(pattern, route, ids), method != "get" and filled(route.body, ids))) != own:
                    got, tried = walker.ask(person, method, *foreign), tried + 1
                    is_in_path = foreign[0].partition("?")[0] != own[0].partition("?")[0]
                    # A second click on a button finds nothing either, and is sent back to its page.
                    is_found = is_in_path and got.status not in ((404,) if method == "get" else (404, 302))
                    # Whoever first acts in a project is given a name to answer under.
                    if is_found or got.status >= 500 or FOREIGN in got.text or got.changed - {"annotate_annotator"}:
                        faults.append(f"{method} {name} with another project's {key} gave {got.status} {got.changed}")
    assert not faults, "\n".join(faults)
    assert tried > 80


def test_no_number_is_too_large_to_be_looked_up(world, walker):
    for name, pattern, route in known_routes():
        for method in methods_of(route):
            huge = world.ids | {key: 10**30 for key in world.ids if key.endswith("_id")}
            if (path := address(pattern, route, huge)) != address(pattern, route, world.ids):
                assert walker.ask("owner", method, path, filled(route.body, huge)).status < 500, name


def all_that_is_shown(world, walker, person):
    """By every route that an annotator is let into, and by asking those for the colleague's answers."""
    project, item, colleague = Project.objects.get(slug="study"), world.ids["item_id"], world.ids["second_id"]
    shown = {}
    for name, pattern, route in known_routes():
        for method, level in methods_of(route).items():
            if level <= ANNOTATOR and "<slug:slug>" in pattern:
                path, body = address(pattern, route, world.ids), filled(route.body, world.ids)
                shown[method, name] = walker.ask(person, method, path, body).text
    for path in (
        f"/p/study/label/?item={item}",
        f"/p/study/label/answers/?annotator={colleague}",
        "/p/study/label/answers/?show=gold",
        "/p/study/label/answers/?show=notes",
        "/p/study/corpus/?q=zorp&label=positive",
        f"/p/study/corpus/items/{item}/",
        "/p/study/corpus/export/judgments.jsonl",
        f"/api/projects/study/answers/?history=true&item={item}",
        f"/api/projects/study/answers/?annotator={colleague}",
        f"/api/projects/study/judgments/?item={item}",
        "/api/projects/study/items/?q=zorp&label=positive",
        "/api/projects/study/export/?what=judgments",
    ):
        shown["get", path] = walker.ask(person, "get", path).text
    if own := Annotator.objects.filter(project=project, user__username=person).first():
        with world.untouched():
            message = json.dumps({"signature": signature(project, own), "tab": "0" * 32, "wants_progress": True})
            headers = world.credentials(person)
            reply = walker.client.post("/p/study/label/queue/", message, "application/json", headers=headers)
        assert reply.json()["cards"]
        shown["post", "the page's queue"] = reply.text
    # Form tokens, and the id and time of a new answer, differ from one request to the next.
    return {key: re.sub(r'\w{64}|"judgment":\{"id":\d+|"created_at":"[^"]+"', "", text) for key, text in shown.items()}


def change_what_the_others_said():
    project = Project.objects.get(slug="study")
    theirs = project.judgments.exclude(annotator__name="annotator")
    opposite = Case(When(label="negative", then=Value("positive")), default=Value("negative"))
    for rows in (theirs, project.decisions):
        rows.update(label=opposite, note="Another note")
    GoldItem.objects.update(label=opposite, explanation="Another note")
    Marks.objects.exclude(annotator__name="annotator").update(words=[[2, 6]])
    refresh_final_labels(project, project.items.values_list("pk", flat=True))


def test_an_annotator_is_shown_the_same_whatever_the_others_answered(world, walker):
    before = all_that_is_shown(world, walker, "annotator")
    change_what_the_others_said()
    after = all_that_is_shown(world, walker, "annotator")
    assert [key for key in before if before[key] != after[key]] == []
    assert [key for key, text in before.items() if COLLEAGUE in text or COLLEAGUES_NOTE in text] == []
    assert "Zorp" in before["post", "api-deal_items"]


def test_an_adjudicator_sees_both_answers_in_the_same_places(world, walker):
    shown = all_that_is_shown(world, walker, "adjudicator")
    both = [path for (_, path), text in shown.items() if COLLEAGUE in text and re.search(r'[">]annotator["<]', text)]
    assert {re.sub(r"\d+", "1", path) for path in both} >= {
        "/p/study/corpus/items/1/",
        "/p/study/corpus/export/judgments.jsonl",
        "/api/projects/study/judgments/?item=1",
        "/api/projects/study/export/?what=judgments",
    }


def test_no_route_fails_in_an_empty_project(world, walker):
    empty = create_project("Empty")
    for name, pattern, route in known_routes():
        for method in methods_of(route) if "<slug:slug>" in pattern else ():
            ids = world.ids | {"slug": empty.slug}
            assert walker.ask("owner", method, address(pattern, route, ids), filled(route.body, ids)).status < 500, name
