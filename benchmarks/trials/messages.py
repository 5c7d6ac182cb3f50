"""What users are told while something is broken."""

import json
import sys

from django.test.client import MULTIPART_CONTENT

from annotate.models import Project, Role
from benchmarks.trials.labellers import member
from benchmarks.trials.site import Site

# The server would close an idle connection between two visits.
HEADERS = {"Connection": "close", "Content-Type": MULTIPART_CONTENT}


class Witness:
    """A project's owner, who counts the messages that do not name the cause."""

    def __init__(self, site: Site, project: Project) -> None:
        self.site, (_, self.visitor) = site, member(site, project, Role.OWNER)
        self.read = self.unclear = 0

    def expect(self, is_clear: bool, seen: object) -> None:
        self.read += 1
        if not is_clear:
            self.unclear += 1
            print(f"Unclear: {seen!r}"[-3000:], file=sys.stderr)

    def page(self, status: int, words: str, path: str, upload: bytes | None = None) -> None:
        seen = self.visitor.send(path, upload, HEADERS)
        self.expect(seen[0] == status and words in seen[1].decode(), seen)

    def command(self, words: str, *arguments: object) -> None:
        """It must fail, and its last line say why."""
        seen = self.site.command(*arguments)
        self.expect(
            seen.returncode == 1 and words in seen.stderr.splitlines()[-1] and "Traceback" not in seen.stderr, seen
        )

    def health(self, status: int, **expected: bool) -> None:
        seen = self.visitor.send("/health/", None, HEADERS)
        self.expect(seen[0] == status and expected.items() <= json.loads(seen[1]).items(), seen)
