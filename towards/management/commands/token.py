from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import CommandParser

from annotate.commands import ReportingCommand
from jobs.errors import UserError
from towards.api.tokens import make_token, revoke_token


class Command(ReportingCommand):
    help = "Make an API token for an account and print it, or list or revoke the account's tokens."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", help="the account's name")
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--name", default="Command line", help="what the new token is for")
        action.add_argument("--list", action="store_true", help="list the tokens, without their secrets")
        action.add_argument("--revoke", type=int, metavar="ID", help="revoke the token that --list gives this id")

    def run(self, **options: Any) -> dict[str, Any]:
        user = _account(options["user"])
        if options["list"]:
            rows = user.tokens.order_by("pk").values("id", "name", "ending", "used_on")
            return {"tokens": [row | {"used_on": row["used_on"] and str(row["used_on"])} for row in rows]}
        if options["revoke"] is not None:
            return {"revoked": revoke_token(user, options["revoke"]).name}
        token, secret = make_token(user, options["name"])
        return {"token": secret, "id": token.pk, "name": token.name}

    def describe(self, result: dict[str, Any]) -> str:
        if "token" in result:
            return str(result["token"])
        if "revoked" in result:
            return f"“{result['revoked']}” is revoked."
        lines = [
            f"{row['id']:>4}  …{row['ending']}  last used {row['used_on'] or 'never':<10}  {row['name']}"
            for row in result["tokens"]
        ]
        return "\n".join(lines) or "This account has no token."


def _account(name: str) -> User:
    accounts = {user.username: user for user in User.objects.filter(is_active=True).order_by("username")}
    if name in accounts:
        return accounts[name]
    hint = f"The accounts are: {', '.join(accounts)}." if accounts else "`towards serve` prints a link that makes one."
    raise UserError(f"There is no account named {name!r}. {hint}")
