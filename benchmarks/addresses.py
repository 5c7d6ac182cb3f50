"""An address for every page and API route of a project that has been labelled and classified.

The routes come from the URL configuration, so a new page is timed and checked without being listed here.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from urllib.parse import urlencode

from django.urls import URLPattern, URLResolver, get_resolver

from annotate.models import Project
from classify.errors.review import review_of, subjects
from graph.models import newest_summary
from jobs.models import Job
from towards.api.routing import URLCONF

PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
# Each writes out the whole project, and so takes longer on a larger one.
DOWNLOADS = ("export-file", "graphml", "api-export")


def routes(
    patterns: Iterable[URLPattern | URLResolver] | None = None, prefix: str = "/"
) -> Iterator[tuple[str, str, Callable[..., Any]]]:
    """Each route's name, whole pattern and view. The API's URLconf holds the pages too."""
    for entry in get_resolver(URLCONF).url_patterns if patterns is None else patterns:
        if isinstance(entry, URLPattern):
            yield str(entry.name), f"{prefix}{entry.pattern}", entry.callback
        else:
            yield from routes(entry.url_patterns, f"{prefix}{entry.pattern}")


def addresses(project: Project, common_word: str) -> dict[str, str]:
    """By a name that does not depend on the project. Some of them answer only to POST."""
    usual, special = _parameters(project)
    queries, found = _queries(project, common_word), {}
    for name, route, _ in routes():
        values = usual | special.get(name, {})
        if "slug>" in route and name not in DOWNLOADS and all(values.get(each) for each in PARAMETER.findall(route)):
            path = PARAMETER.sub(r"{\1}", route).format_map(values)
            variants: dict[str, dict[str, Any]] = {"": {}, **queries.get(name, {})}
            for variant, query in variants.items():
                found[f"{name} {variant}".strip()] = f"{path}?{urlencode(query)}".rstrip("?")
    return found


def _parameters(project: Project) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """The values that most routes take, and those of routes that need their own."""
    subject, summary = subjects(project)[0], newest_summary(project)
    review = review_of(project, subject)
    changed = summary and summary.run.changes.order_by("pk").first()
    first, second = project.annotators.filter(judgments__isnull=False).distinct().order_by("pk")[:2]
    usual = {
        "slug": project.slug,
        "item_id": int(review.frozen.item_ids[review.is_error][0]),
        "target_id": project.targets.order_by("-item_count", "pk")[0].pk,
        "model_id": subject.model.pk,
        "run_id": project.runs.visible()[0].pk,
        "batch_id": project.batches.earliest("pk").pk,
        "import_id": project.imports.earliest("pk").pk,
        "job_id": Job.objects.filter(project_id=project.pk).earliest("pk").pk,
        "annotator_id": first.pk,
        "first_id": first.pk,
        "second_id": second.pk,
        "version": 1,
    }
    explained = {"item_id": changed and changed.item_id}
    return usual, {
        "agreement-chart": {"name": "answers"},
        "error-chart": {"name": "calibration"},
        "error-table": {"name": "slices"},
        "graph-item": explained,
        "api-explain_item": explained,
        "api-preview_import": {"import_id": None},  # Only a file that is not yet imported has one.
    }


def _queries(project: Project, common_word: str) -> dict[str, dict[str, dict[str, Any]]]:
    """Deep pages and filters, the costliest included: those that match nearly everything or nearly nothing."""
    targets, last = project.targets.order_by("-item_count", "pk"), project.tweets.latest("pk")
    large, small = {"target": targets[0].pk}, {"target": targets.reverse()[0].pk}
    corpus: dict[str, dict[str, Any]] = {
        "last page": {"before": last.pk},
        "common word": {"q": common_word},
        "common word, last page": {"q": common_word, "before": last.pk},
        "two words": {"q": f"{common_word} the"},
        "phrase": {"q": f'"the {common_word}"'},
        "prefix": {"q": f"{common_word[:3]}*"},
        "excluded word": {"q": f"-{common_word}"},
        "absent word": {"q": "xylographer"},
        "absent word, later page": {"q": "xylographer", "after": 1},
        "large target": large,
        "small target": small,
        "word and target": {"q": common_word} | small,
        "author": {"author": last.author},
        "import": {"source": last.source_id},
        "labelled": {"label": "positive"},
        "unlabelled": {"label": "unlabelled"},
        "disputed": {"label": "disputed"},
        "undecided": {"label": "undecided"} | small,
    }
    return {
        "corpus": corpus,
        "api-list_tweets": {name: query for name, query in corpus.items() if "page" not in name},
        "api-list_items": {name: corpus[name] for name in ("common word", "small target", "author", "labelled")},
        "api-list_predictions": {"of a target": small, "changed": {"changed": "true"}},
        "match-count": {"": {"q": common_word}},
        "export": {"filtered": {"q": common_word}},
        "new-batch": {"filtered": {"q": common_word}},
        "agreement": {"of a target": large},
        "error-list": {"cell": {"truth": "neutral", "said": "negative"}, "slice": {"slice": "negation"}},
        "graph": {"filtered": small | {"direction": "neutral-negative"}},
        "word-tweets": {"": {"word": "great"}},
        "results-target": {"": large},
        "results-typical": {"": large},
        "results-tweets": {"": large | {"label": "negative"}, "last page": large | {"before": 2**40}},
    }
