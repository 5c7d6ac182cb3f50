import re
from datetime import timedelta

from django.db.models import F
from django.urls import reverse

from tests.building import PASSWORD
from towards.accounts.throttling import MINUTES, PER_ACCOUNT
from towards.models import SignInAttempt


def sign_in(client, name, password, address="127.0.0.1"):
    return client.post(reverse("sign-in"), {"username": name, "password": password}, REMOTE_ADDR=address).status_code


def test_guessing_is_stopped_for_a_while_and_only_for_the_guesser(owner, annotator, client):
    assert {sign_in(client, "owner", "guess") for _ in range(PER_ACCOUNT)} == {200}
    assert sign_in(client, "owner", PASSWORD) == 429
    assert sign_in(client, "annotator", PASSWORD) == 302
    assert sign_in(client, "owner", PASSWORD, "127.0.0.2") == 302
    SignInAttempt.objects.update(made_at=F("made_at") - timedelta(minutes=MINUTES))
    assert sign_in(client, "owner", PASSWORD) == 302


def test_only_the_first_account_makes_a_reset_link_and_it_works_once(owner, annotator, client, client_of):
    assert client_of(owner).post(reverse("accounts"), {"username": "annotator"}).status_code == 403
    owner.is_superuser = True
    owner.save()
    page = client_of(owner).post(reverse("accounts"), {"username": "annotator"}).text
    link = re.search(r'data-copy="([^"]+)"', page)[1]
    new = "another long password"
    client.post(client.get(link).url, {"new_password1": new, "new_password2": new})
    assert sign_in(client, "annotator", new) == 302
    assert "used already" in client.get(link).text
