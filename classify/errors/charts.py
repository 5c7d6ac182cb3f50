"""The charts of the Errors page."""

from typing import TYPE_CHECKING

from annotate.charts import ACCENT, INK, bar_chart, chart_svg
from annotate.models import Project
from classify.errors.causes import count_causes
from classify.errors.models import LearningCurve
from classify.errors.review import Review
from classify.evaluation.calibration import Calibration, calibration

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def calibration_of(review: Review) -> Calibration:
    rows = review.frozen.scored
    return calibration(review.frozen.scoring[rows], review.probabilities[rows], review.frozen.weights[rows])


def calibration_chart(review: Review) -> str:
    bins = calibration_of(review)["bins"]
    sure, right = [100 * each["confidence"] for each in bins], [100 * each["accuracy"] for each in bins]
    largest = max(each["items"] for each in bins)

    def draw(axes: Axes) -> None:
        axes.plot([30, 100], [30, 100], color=INK, linewidth=1, linestyle=":", label="Perfectly calibrated")
        axes.plot(sure, right, color=ACCENT, linewidth=1.5, label="This model (larger dots hold more items)")
        axes.scatter(sure, right, [12 + 110 * each["items"] / largest for each in bins], color=ACCENT, clip_on=False)
        axes.set(xlim=(30, 100), ylim=(0, 100), xlabel="How sure it was (%)", ylabel="How often it was right (%)")
        axes.grid()
        axes.legend(loc="lower right")

    return chart_svg(draw, 5, 2.9)


def causes_chart(project: Project, review: Review) -> str:
    names, counts = zip(*count_causes(project, review)[0], strict=True)
    return bar_chart(names, counts, "Errors tagged", width=5)


def curve_chart(curve: LearningCurve) -> str:
    sizes = [point["labels"] for point in curve.points]

    def draw(axes: Axes) -> None:
        for key, name, colour in (("macro_f1", "Macro-F1", ACCENT), ("accuracy", "Accuracy", INK)):
            style = "-" if key == "macro_f1" else "--"
            estimates = [point[key] for point in curve.points]
            value, low, high = (
                [100 * (each["value"] if each[end] is None else each[end]) for each in estimates]
                for end in ("value", "low", "high")
            )
            axes.plot(sizes, value, style, color=colour, marker="o", markersize=4, label=name)
            axes.fill_between(sizes, low, high, color=colour, alpha=0.12, linewidth=0)
        axes.set(xlim=(0, None), xlabel="Labels", ylabel="Held-out score (%), 95% interval")
        axes.grid()
        axes.legend(loc="lower right")

    return chart_svg(draw, 5, 2.9)
