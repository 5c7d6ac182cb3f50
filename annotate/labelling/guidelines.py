"""A project's guidelines, version by version."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils.safestring import SafeString, mark_safe

from annotate.labelling.missing import recount_missing
from annotate.labels import NAMES
from annotate.models import GoldItem, Guideline, Item, Project
from annotate.prepared import prepared
from jobs.errors import UserError

MAX_LENGTH = 100_000
EXAMPLES_HEADING = "## Examples from this study"
ERASED = "> This tweet was erased."

_newest = prepared(lambda project: Guideline.objects.filter(project=project).order_by("-version")[:1])


def current_guideline(project: Project) -> Guideline:
    """A project that has none yet gets the default text as its first version."""
    if found := _newest(project.pk):
        return found[0]
    text = Path(__file__).with_name("default_guidelines.md").read_text(encoding="utf-8").strip()
    return project.guidelines.get_or_create(version=1, defaults={"text": text})[0]


@transaction.atomic
def revise(project: Project, text: str, based_on: int) -> Guideline:
    """`based_on` is the version that was edited, so that two editors cannot undo each other's work unawares."""
    text = text.replace("\r\n", "\n").strip()
    if len(text) > MAX_LENGTH:
        raise UserError(f"Guidelines hold at most {MAX_LENGTH:,} characters.")
    current = _locked(project)
    if text == current.text:
        return current
    if based_on != current.version:
        raise UserError(f"Version {current.version} was saved while you wrote. Save again to replace it with yours.")
    return project.guidelines.create(version=current.version + 1, text=text)


@transaction.atomic
def add_example(item: Item, label: str, note: str = "") -> Guideline:
    """A new version with this tweet and its answer: in place of an earlier answer, or else at the end."""
    current, opening = _locked(item.project), _opening(item)
    # Everyone can now read its answer, so it would check nothing, and later answers are not their own.
    GoldItem.objects.filter(item=item).update(is_practice=True)
    item.decisions.update(is_example=True)
    recount_missing([item.pk])
    if (example := f"{opening}{NAMES[label]}**.") in current.text:
        return current
    example = f"{example} {_literal(note)}".rstrip()
    text, replaced = re.subn(f"{re.escape(opening)}.*", lambda _: example, current.text)
    if not replaced:
        heading = "" if EXAMPLES_HEADING in text else f"\n{EXAMPLES_HEADING}\n"
        text = f"{text}\n{heading}{example}"
    return revise(item.project, text, current.version)


def is_example(item: Item) -> bool:
    was_quoted = item.decisions.filter(is_example=True).exists()
    return was_quoted and _opening(item) in current_guideline(item.project).text


def _opening(item: Item) -> str:
    return f"\n> {_literal(item.tweet.text)}\n\nTowards {_literal(item.target.name)}: **"


def erase_examples(project: Project, texts: Iterable[str]) -> None:
    """The one change that is ever made to a version: an erased tweet's text goes from all that quote it."""
    if versions := list(project.guidelines.filter(text__contains="\n> ")):
        quoted = {line for version in versions for line in version.text.split("\n") if line.startswith("> ")}
        erased = quoted.intersection(f"> {_literal(text)}" for text in texts)
        for version in versions:
            version.text = "\n".join(ERASED if line in erased else line for line in version.text.split("\n"))
        Guideline.objects.bulk_update(versions, ["text"])


def as_html(markdown: str) -> SafeString:
    return mark_safe(_renderer().render(markdown))


def _locked(project: Project) -> Guideline:
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    return current_guideline(project)


def _literal(text: str) -> str:
    """On one line, with nothing that Markdown would act on."""
    return re.sub(r"([\\`*_\[\]<>&~|]|^[#+-]|(?<=\d)[.)](?= |$))", r"\\\1", " ".join(text.split()))


@cache
def _renderer() -> Any:
    from markdown_it import MarkdownIt

    def unaligned_cell(renderer: Any, tokens: Any, index: int, *rest: Any) -> str:
        # Alignment would come as a style attribute, which the content security policy refuses.
        return f"<{tokens[index].tag}>"

    # This preset shows HTML as text, and refuses links that run scripts.
    markdown = MarkdownIt("js-default").disable("image")
    markdown.add_render_rule("th_open", unaligned_cell)
    markdown.add_render_rule("td_open", unaligned_cell)
    return markdown
