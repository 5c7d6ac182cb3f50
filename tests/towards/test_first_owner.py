from django.contrib.auth.models import User
from django.urls import reverse

from annotate.models import Membership, Role
from annotate.projects.lifecycle import create_project
from tests.building import PASSWORD
from towards.accounts.first_owner import sign_up_token


def sign_up(client, token, name):
    details = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    return client.post(reverse("welcome", args=[token]), details)


def test_the_link_works_once_and_gives_the_projects_that_commands_made(project, client):
    token = sign_up_token()
    assert token not in client.get(reverse("sign-in")).text
    assert sign_up(client, "0" * 32, "guesser").status_code == 404
    sign_up(client, token, "first")
    sign_up(client, token, "second")
    create_project("Made later by a command")
    assert [user.username for user in User.objects.all()] == ["first"]
    assert list(Membership.objects.values_list("user__username", "role")) == [("first", Role.OWNER)] * 2
