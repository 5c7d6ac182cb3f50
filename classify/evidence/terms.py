"""A project's extended targets: what training finds, and what owners strike out or add."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from django.db import transaction
from django.db.models import F

from annotate.bulk import chunks
from annotate.models import Project, Target
from classify.evidence.models import ExtendedTerm
from classify.jiang.association import IN_TWEET, find_terms
from classify.jiang.examples import Spans
from classify.jiang.extended_targets import ADDED, HEAD_NOUN, KINDS, LONGEST_TERM, PMI, STRUCK, Terms
from classify.linguistics.parses import Parse
from classify.linguistics.tokens import tokenise
from jobs.errors import UserError

MOST_ADDED = 200
TARGETS_PER_TRANSACTION = 100


def refresh_terms(project: Project, tweets: Iterable[tuple[Parse, Mapping[str, Spans]]]) -> Terms:
    """Find the terms again, keep the owners' edits, and return what a model should use."""
    found = find_terms(tweets)
    for target_ids in chunks(project.targets.values_list("pk", flat=True), TARGETS_PER_TRANSACTION):
        with transaction.atomic():
            targets = list(project.targets.select_for_update(no_key=True).filter(pk__in=target_ids))
            ExtendedTerm.objects.filter(target__in=targets, is_struck=False).exclude(kind=ADDED).delete()
            ExtendedTerm.objects.bulk_create(
                (
                    ExtendedTerm(target=target, **term._asdict())
                    for target in targets
                    for term in found.get(target.name, ())
                ),
                ignore_conflicts=True,
            )
    return terms_of(project)


def terms_of(project: Project) -> Terms:
    terms: Terms = defaultdict(dict)
    rows = ExtendedTerm.objects.filter(target__project=project).exclude(kind__in=IN_TWEET, is_struck=False)
    for target, text, kind, is_struck in rows.order_by("pk").values_list("target__name", "text", "kind", "is_struck"):
        terms[target][text] = STRUCK if is_struck else kind
    return dict(terms)


def by_kind(target: Target) -> list[tuple[str, str, list[ExtendedTerm]]]:
    """Each kind that has terms: its key, its name and its terms, strongest first."""
    found = defaultdict(list)
    for term in target.terms.order_by(F("pmi").desc(nulls_last=True), "-tweets", "text"):
        found[term.kind].append(term)
    return [(kind, KINDS[kind], found[kind]) for kind in (ADDED, PMI, HEAD_NOUN, *IN_TWEET) if found[kind]]


def edit(target: Target, add: str = "", strike: str = "", restore: str = "") -> None:
    if strike:
        target.terms.filter(text=strike, kind=ADDED).delete()
        target.terms.filter(text=strike).update(is_struck=True)
    elif restore:
        target.terms.filter(text=restore).update(is_struck=False)
    else:
        _add(target, add)


def _add(target: Target, typed: str) -> None:
    """Add the terms, which have commas between them. One that was struck out or found before becomes the owner's."""
    terms = [[token.word for token in tokenise(term)] for term in typed.split(",")]
    if not any(terms):
        raise UserError("Type a word or a phrase.")
    if max(map(len, terms)) > LONGEST_TERM:
        raise UserError(f"A term has at most {LONGEST_TERM} words. Put commas between terms.")
    with transaction.atomic():
        for words in filter(None, terms):
            target.terms.update_or_create(text=" ".join(words), defaults={"kind": ADDED, "is_struck": False})
        if target.terms.filter(kind=ADDED).count() > MOST_ADDED:
            raise UserError(f"A target can have {MOST_ADDED} added terms. Remove some first.")
