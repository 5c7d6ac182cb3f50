"""The figures to take away: one HTML file that needs nothing else, or plain values."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.http import content_disposition_header

from annotate.agreement.charts import CHARTS, PEOPLE_DRAWN
from annotate.agreement.study import Study

STYLESHEETS = ("towards.css", "agreement.css", "report.css")
PAIRS_LISTED = 45


def self_contained(template: str, context: dict[str, Any], *more_stylesheets: str) -> str:
    """Render a template that extends agreement/report_base.html."""
    names = (*STYLESHEETS, *more_stylesheets)
    styles = "".join(Path(str(finders.find(name))).read_text(encoding="utf-8") for name in names)
    return render_to_string(template, {**context, "styles": styles, "made_at": timezone.now()})


def download(html: str, file_name: str) -> HttpResponse:
    return HttpResponse(html, headers={"Content-Disposition": content_disposition_header(True, file_name)})


def agreement_report(study: Study) -> str:
    context = {
        "project": study.project,
        "study": study,
        "charts": {name: partial(draw, study) for name, draw in CHARTS.items()},
        "pairs": study.pairs[:PAIRS_LISTED],
        "people_drawn": PEOPLE_DRAWN,
    }
    return self_contained("agreement/report.html", context)


def as_values(study: Study) -> dict[str, Any]:
    """Fit for JSON. Each coefficient stands as a bare number, and again under `figures` with its interval."""
    found = study.overall
    return {
        **{key: figure.value for key, _, _, figure in study.coefficients},
        **{count: getattr(found, count) for count in ("items", "answers", "annotators", "disputed")},
        "figures": {key: asdict(figure) for key, _, _, figure in study.coefficients},
        "classes": [asdict(one) for one in found.classes],
        "disagreements": {kind: asdict(share) for kind, _, share in study.kinds},
        "targets": [{"target": target.name, "alpha": asdict(alpha)} for target, alpha in study.targets],
        "pairs": [{"annotators": [row.first.name, row.second.name], "kappa": asdict(row.kappa)} for row in study.pairs],
        "people": [
            {
                **asdict(person.figures),
                "annotator": person.annotator.name,
                "gold_accuracy": person.gold_accuracy,
                "gold_items": person.gold.answered if person.gold else 0,
            }
            for person in study.people
        ],
        "words": asdict(study.words),
        "final_labels": {"rule": study.project.final_label_rule, **asdict(study.final_labels)},
        "verdict": f"{study.verdict} {study.skew}".strip(),
        "methods": study.methods,
    }
