"""The whole study as one HTML file: data, agreement, model, errors, shares and methods."""

from typing import Any

import numpy as np

from annotate.agreement.report import self_contained
from annotate.agreement.study import Study
from annotate.models import Project
from classify.errors.charts import calibration_chart
from classify.errors.summary import summary
from classify.models import Run
from classify.results import opening
from classify.results.breakdown import Breakdown, ByTarget, OneTarget
from classify.results.charts import have_intervals, shares_chart
from classify.results.classified import NO_TIME
from classify.results.methods import shares_methods
from classify.results.selection import Selection
from classify.training.describing import methods

GROUPS_LISTED = 200
TIMELINES = 6
BATCHES_LISTED = 30


def study_report(project: Project, run: Run | None, selection: Selection) -> str:
    """With a target selected, the report has that target's split. Otherwise it has the largest targets over time."""
    targets = opening.all_targets(project, run, selection)
    assert run is not None  # Or there would be no targets.
    chosen = opening.one_target(project, run, selection) if selection.is_one_target else None
    groups, errors = targets.groups(), summary(run)
    context = {
        "project": project,
        "run": run,
        "dates": _dates(targets),
        "batches": project.batches.filter(frame__isnull=False).order_by("pk")[:BATCHES_LISTED],
        "staleness": opening.staleness(project, run),
        "study": Study(project),
        "summary": errors,
        "calibration": calibration_chart(errors.review) if errors.scores else "",
        "sections": [_section(each) for each in [targets, *([chosen] if chosen else _timelines(project, targets))]],
        "comparison": (chosen or targets).compare(selection.first, selection.second) if selection.is_pair else None,
        "has_intervals": have_intervals(groups),
        "model_methods": methods(run.model, run.scores if run.base_id else None),
        "shares_methods": shares_methods(run, targets, groups),
    }
    return self_contained("results/report.html", context, "results.css")


def _timelines(project: Project, targets: ByTarget) -> list[OneTarget]:
    largest = list(targets.names.items())[:TIMELINES]
    each = (OneTarget(project, targets.classified, targets.counting, int(key), name, "") for key, name in largest)
    return [target for target in each if len(target.names) > 1]


def _section(breakdown: Breakdown) -> dict[str, Any]:
    groups = breakdown.groups(slice(GROUPS_LISTED))
    whole = [breakdown.whole] if isinstance(breakdown, OneTarget) else []
    chart = shares_chart(groups or whole, is_timeline=breakdown.is_timeline)
    return {
        "breakdown": breakdown,
        "groups": whole + groups,
        "chart": chart,
        "unlisted": len(breakdown.names) - len(groups),
    }


def _dates(targets: ByTarget) -> list[str]:
    hours = targets.classified.hours[targets.classified.hours != NO_TIME]
    return [str(np.datetime64(int(hour) // 24, "D")) for hour in (hours.min(), hours.max())] if len(hours) else []
