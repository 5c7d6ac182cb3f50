import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from annotate.agreement.study import Study
from annotate.models import Role
from annotate.people.invitations import invite, is_local
from tests.annotate.labelling.desks import Desk, add_batch
from tests.building import PASSWORD

PEOPLE = "/p/study/people/"


def sign_up(invitation, name):
    fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    return Client().post(f"/join/{invitation.token}/", fields, follow=True)


def roles(project):
    return dict(project.memberships.values_list("user__username", "role"))


def test_a_team_joins_by_one_link_and_lands_on_the_labelling_page(project, owner, client_of):
    page = client_of(owner).post(PEOPLE, {"role": Role.ANNOTATOR}, follow=True)
    invitation = project.invitations.get()
    assert f"http://testserver/join/{invitation.token}/" in page.text
    for name in ("ana", "ben"):
        assert sign_up(invitation, name).request["PATH_INFO"] == "/p/study/label/"
    assert "already exists" in sign_up(invitation, "ana").text
    assert roles(project) == {"owner": Role.OWNER, "ana": Role.ANNOTATOR, "ben": Role.ANNOTATOR}


def test_a_link_that_is_used_up_expired_or_withdrawn_makes_no_account(project, owner, client_of):
    used, expired, withdrawn = (invite(project, role) for role in (Role.ADJUDICATOR, Role.ANNOTATOR, Role.ANNOTATOR))
    sign_up(used, "first")
    project.invitations.filter(pk=expired.pk).update(expires_at=timezone.now())
    client_of(owner).post(f"{PEOPLE}invitations/{withdrawn.pk}/")
    for invitation in (used, expired, withdrawn):
        assert "no longer works" in sign_up(invitation, "late").text
    assert not User.objects.filter(username="late").exists()


def test_an_account_joins_only_by_choice_and_loses_no_role(project, owner, outsider, client_of):
    link = f"/join/{invite(project, Role.ADJUDICATOR).token}/"
    client_of(owner).post(link)
    assert "Join as" in client_of(outsider).get(link).text
    assert roles(project) == {"owner": Role.OWNER}
    client_of(outsider).post(link)
    assert roles(project) == {"owner": Role.OWNER, "outsider": Role.ADJUDICATOR}


def test_the_page_says_when_a_link_works_only_here(project, owner, client_of, settings):
    invite(project, Role.ANNOTATOR)
    assert "only on this machine" in client_of(owner).get(PEOPLE, HTTP_HOST="127.0.0.1:8000").text
    settings.PUBLIC_URL = "http://lab.example:8000"
    page = client_of(owner).get(PEOPLE, HTTP_HOST="127.0.0.1:8000").text
    assert "http://lab.example:8000/join/" in page
    assert "only on this machine" not in page


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"])
def test_local_addresses(host):
    assert is_local(f"http://{host}:8000")


def test_removing_a_member_keeps_their_labels_and_returns_their_items(project, owner, client_of):
    items = add_batch(project, 32, answers=2)
    leaver, stayer, newcomer = (Desk(project, name) for name in ("leaver", "stayer", "newcomer"))
    for desk, count, period in ((leaver, 30, 2), (stayer, 32, 4)):
        desk.deal()
        for number in range(count):
            desk.answer("positive" if number % period else "negative")
    alpha, link = Study(project).overall.alpha.value, invite(project, Role.ANNOTATOR)
    assert newcomer.deal() == []

    client_of(owner).post(f"{PEOPLE}{leaver.membership.pk}/", {"remove": ""})
    assert leaver.annotator.judgments.current().count() == 30
    assert 0 < Study(project).overall.alpha.value == alpha
    assert newcomer.deal() == [item.pk for item in items[30:]]
    assert leaver.post().status_code == leaver.client.post(f"/join/{link.token}/").status_code == 404


def test_a_project_keeps_an_owner(project, owner, annotator, client_of):
    client = client_of(owner)
    own, other = (f"{PEOPLE}{user.memberships.get().pk}/" for user in (owner, annotator))
    for change in ({"remove": ""}, {"role": Role.ANNOTATOR}):
        assert "needs an owner" in client.post(own, change, follow=True).text
    assert client.post(other, {"role": 9}).status_code == 400
    client.post(other, {"role": Role.OWNER})
    assert client.post(own, {"role": Role.ADJUDICATOR}, follow=True).status_code == 200
    assert roles(project) == {"owner": Role.ADJUDICATOR, "annotator": Role.OWNER}
