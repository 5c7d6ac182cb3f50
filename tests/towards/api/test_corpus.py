"""Projects, people, imports, targets, tweets and exports."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.building import add_item, add_tweet, run_queued_jobs
from tests.towards.api.calling import STUDY

TABLE = """id,Body,Other,mood
1850000000000000001,Zorp is lovely,Some other long text,4
1850000000000000003,Blix is not,Another long text here,0
1850000000000000003,A known id with another text,A third long text,0
"""


def upload(api, content=TABLE):
    return api.upload("imports/", 201, file=SimpleUploadedFile("tweets.csv", content.encode()))


def test_a_project_is_started_by_an_owner_and_deleted_by_its_name(api, caller_of, annotator):
    caller_of(annotator).post("/api/projects/", 403, name="Mine")
    assert "already" in api.post("/api/projects/", 422, name="Study")["message"]
    assert api.post("/api/projects/", 201, name="Café watch")["slug"] == "cafe-watch"
    api.delete(STUDY, 422, name="study")
    api.delete(STUDY, 204, name="Study")
    assert [(row["name"], row["role"]) for row in api.rows("/api/projects/")] == [("Café watch", "owner")]


def test_people_are_invited_promoted_and_removed(api, outsider, client_of, caller_of):
    invitation = api.post("invitations/", role="annotator")
    client_of(outsider).post(invitation["link"])
    api.delete(f"invitations/{invitation['id']}/")
    assert client_of(outsider).get(invitation["link"]).status_code == 404
    owner, joined = api.rows("members/")
    assert "needs an owner" in api.delete(f"members/{owner['id']}/", 422)["message"]
    assert api.patch(f"members/{joined['id']}/", role="adjudicator")["role"] == "adjudicator"
    (theirs := caller_of(outsider)).get("items/")
    api.delete(f"members/{joined['id']}/")
    theirs.get("items/", 404)


def test_an_import_asks_before_it_starts_and_can_be_undone(api):
    source = f"imports/{upload(api)['id']}/"
    api.put(f"{source}preview/", 400, columns={"Body": "text", "Other": "text"})
    columns = {"Body": "text", "mood": "label"}
    asked = api.put(f"{source}preview/", columns=columns)
    assert ([each["topic"] for each in asked["questions"]], asked["labels"]) == (["labels"], {"0": None, "4": None})
    assert "What do the labels" in api.post(f"{source}start/", 422)["message"]

    api.put(f"{source}preview/", columns=columns, labels={"0": "negative", "4": "positive"})
    job = api.post(f"{source}start/", 202, targets=[{"name": "Zorp", "aliases": ["Blix"]}], sample="test")
    assert (job["state"], job["lacks_worker"]) == ("queued", True)
    assert "still at work" in api.post(f"{source}start/", 422)["message"]
    assert api.result(job)["judgments"] == 2
    receipt = api.get(source)["receipt"]
    assert (receipt["rows"], receipt["added"], receipt["rejected"]) == (3, 2, 1)
    assert [row["line"] for row in api.rows(f"{source}rejected/")] == [4]
    assert [(item["tweet"]["id"], item["final_label"]) for item in api.rows("items/")] == [
        ("1850000000000000001", "positive"),
        ("1850000000000000003", "negative"),
    ]
    assert api.rows("batches/")[0]["is_test"]
    assert "imported already" in api.post(f"{source}start/", 422)["message"]

    api.result(api.delete(source, 202)["job"])
    assert (api.rows("imports/"), api.get(STUDY)["tweet_count"]) == ([], 0)


def test_a_cancelled_import_stays_a_draft(api):
    draft = upload(api, "text\nZorp is fine")
    source = f"imports/{draft['id']}/"
    job = api.post(f"{source}start/")
    assert api.post(f"jobs/{job['id']}/cancel/")["state"] == "cancelled"
    assert (run_queued_jobs(), api.get(source)["state"], api.rows("jobs/", state="queued")) == ([], "draft", [])
    assert api.delete(source) == {"job": None}


def test_a_target_finds_its_mentions_in_code_points(api, project):
    add_tweet(project, "🇫🇷👍🏽 Zorp is superb")
    add_tweet(project, "#zrp again")
    declared = api.post("targets/", name="Zorp")
    assert api.result(declared["job"]) == {"items": 1}
    target = f"targets/{declared['target']['id']}/"
    api.result(api.patch(target, aliases=["zrp"])["job"])
    assert [item["mentions"] for item in api.rows("items/")] == [[[5, 9]], [[0, 4]]]
    assert api.get(target)["item_count"] == 2
    api.delete(target)
    assert api.rows("targets/") == []


def test_tweets_are_searched_found_by_id_and_exported(api, project):
    add_item(project, "Zorp is lovely", answers={"ana": "positive"}, author="bo", meta={"region": "north"})
    add_item(project, "Zorp is late")
    add_tweet(project, "Only quoted", post_id="at://did:plc:x/post/1", is_context=True)
    [found] = api.rows("tweets/", q="love*")
    assert (found["meta"], found["items"][0]["final_source"]) == ({"region": "north"}, "single")
    assert [row["text"] for row in api.rows("tweets/", label="unlabelled")] == ["Zorp is late"]
    assert [row["context"] for row in api.rows("tweets/", id="at://did:plc:x/post/1")] == [True]

    assert json.loads(api.get("export/", what="labels"))["label"] == "positive"
    assert api.get("export/", what="tweets", format="csv", q="late").count(b"\r\n") == 2
    assert api.get("export/", what="judgments", format="xlsx").startswith(b"PK")
    shared = json.loads(api.get("export/", what="judgments", share="true"))
    assert ("text" in shared, shared["author"] == "bo") == (False, False)
    api.get("export/", 422, what="predictions")


def test_erasing_needs_the_count(api, project):
    for author in ("bo", "bo", "cy"):
        add_item(project, f"Zorp {project.tweets.count()}", author=author)
    assert api.post("tweets/erase/", 422, authors=["@bo"])["message"].endswith("found: 2.")
    assert api.result(api.post("tweets/erase/", authors=["@bo"], confirmed=2)) == {"tweets": 2}
    assert [row["author"] for row in api.rows("tweets/")] == ["cy"]
