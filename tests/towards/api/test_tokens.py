import io
import json
import re

import pytest
from django.core.management import CommandError, call_command

from tests.towards.api.calling import Caller
from towards.api import tokens
from towards.models import Token


def command(*arguments):
    call_command("token", *arguments, stdout=(output := io.StringIO()))
    return output.getvalue()


def holder(secret, scheme="Bearer"):
    return Caller({"Authorization": f"{scheme} {secret}"})


def test_a_token_from_the_page_is_shown_once_and_works_until_revoked(annotator, client_of):
    browser = client_of(annotator)
    made = browser.post("/tokens/", {"name": "<b>Notebook</b>"})
    [secret] = set(re.findall(r"towards_[0-9a-f]{48}", made.text))
    assert "no-store" in made["Cache-Control"]
    assert holder(secret).get("/api/account/") == {"username": "annotator", "may_start_projects": False}

    listed = browser.get("/tokens/").text
    assert secret not in listed + str(list(Token.objects.values()))
    assert "&lt;b&gt;Notebook" in listed
    assert "last used" in listed
    browser.post(f"/tokens/{Token.objects.get().pk}/revoke/")
    assert "revoked" in holder(secret).get("/api/account/", 401)["message"]


def test_the_command_prints_a_bare_token_and_lists_and_revokes(owner):
    secret = command("owner").removesuffix("\n")
    second = json.loads(command("owner", "--name", "Nightly", "--json"))
    assert holder(secret, "Token").get("/api/account/")["username"] == "owner"
    assert re.search(rf"{second['id']}  …{second['token'][-4:]}  last used never +Nightly", command("owner", "--list"))
    assert command("owner", "--revoke", str(second["id"])) == "“Nightly” is revoked.\n"
    holder(second["token"]).get("/api/account/", 401)
    assert [row["name"] for row in json.loads(command("owner", "--list", "--json"))["tokens"]] == ["Command line"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nobody"], "The accounts are: owner"),
        (["owner", "--name", " "], "needs a name"),
        (["owner", "--name", "\udcff"], "printable"),
        (["owner", "--revoke", "9" * 30], "has no token"),
    ],
)
def test_the_command_names_what_is_wrong(owner, arguments, message):
    with pytest.raises(CommandError, match=message):
        command(*arguments)


def test_an_account_has_a_limited_number(owner, client_of, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_TOKENS", 1)
    command("owner")
    assert "Revoke one first" in client_of(owner).post("/tokens/", {"name": "More"}).text
    assert Token.objects.count() == 1


def test_nothing_but_the_secret_of_an_active_account_lets_anyone_in(owner, client_of):
    token, secret = tokens.make_token(owner, "Mine")
    for wrong in ("", token.digest, secret[:-1], "é\0"):
        holder(wrong).get("/api/account/", 401)
    holder(secret, "Basic").get("/api/account/", 401)
    assert client_of(owner).get("/api/account/")["WWW-Authenticate"] == "Bearer"
    assert holder(secret).client.get("/tokens/").url.startswith("/sign-in/")
    owner.is_active = False
    owner.save()
    holder(secret).get("/api/account/", 401)
