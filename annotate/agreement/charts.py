"""The charts of the Agreement page and its report."""

from typing import TYPE_CHECKING

import numpy as np

from annotate.agreement.heat_map import kappa_grid
from annotate.agreement.readings import RELIABLE, TENTATIVE
from annotate.agreement.study import Study
from annotate.charts import ACCENT, INK, chart_svg, shortened
from annotate.labels import COLOURS, NAMES
from annotate.statistics.bootstrap import Figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PEOPLE_DRAWN = 40
PEOPLE_NUMBERED = 12


def alpha_by_answer(study: Study) -> str:
    rows = [(NAMES[one.label], one.alpha, COLOURS[one.label]) for one in study.overall.classes]
    return _alphas([("All answers", study.overall.alpha, ACCENT), *rows])


def alpha_by_target(study: Study) -> str:
    rows = [(target.name, alpha, INK) for target, alpha in study.targets]
    return _alphas([("All targets", study.overall.alpha, ACCENT), *rows])


def _alphas(rows: list[tuple[str, Figure, str]]) -> str:
    """A dot and its interval for each figure that is defined, against Krippendorff's thresholds."""
    rows = [row for row in rows if row[1].value is not None]

    def draw(axes: Axes) -> None:
        for place, (_, figure, colour) in enumerate(rows):
            axes.plot(np.array([figure.low, figure.high], float), [place, place], color=colour, linewidth=2)
            axes.plot(np.array(figure.value), place, "o", color=colour)
        for threshold in (TENTATIVE, RELIABLE):
            axes.axvline(threshold, color=INK, linewidth=0.7, linestyle=":")
        top = axes.secondary_xaxis("top")
        top.set_ticks([TENTATIVE, RELIABLE], ["tentative", "reliable"], fontsize=8)
        for name, side in zip(top.get_xticklabels(), ("right", "left"), strict=True):
            name.set(horizontalalignment=side)  # Apart, since a long axis brings the two close.
        axes.set_yticks(range(len(rows)), [shortened(name, 24) for name, _, _ in rows])
        axes.set(xlim=(min(0, axes.get_xlim()[0]), 1.02), ylim=(max(len(rows), 1) - 0.5, -0.5))
        axes.set_xlabel("Krippendorff’s alpha, with its 95% interval")
        axes.grid(axis="y")

    return chart_svg(draw, width=5.8, height=0.9 + 0.27 * len(rows))


def kappa_by_pair(study: Study) -> str:
    people = sorted(study.annotators[:PEOPLE_DRAWN], key=str)
    grid = kappa_grid(study.answers, people, people)
    kappas = np.ma.masked_invalid(np.array([[cell.kappa for cell in cells] for _, cells in grid], float))

    def draw(axes: Axes) -> None:
        if not people:
            return
        mesh = axes.pcolormesh(kappas, cmap="Purples", vmin=0, vmax=1)
        axes.figure.colorbar(mesh, label="Cohen’s kappa", shrink=0.7)
        places, names = np.arange(len(people)) + 0.5, [shortened(person.name, 16) for person in people]
        axes.set_xticks(places, names, rotation=90)
        axes.set_yticks(places, names)
        axes.invert_yaxis()
        if len(people) <= PEOPLE_NUMBERED:
            for (row, column), kappa in np.ma.ndenumerate(kappas):
                colour = "white" if kappa > 0.6 else "black"
                x, y = places[[column, row]]
                axes.text(x, y, f"{kappa:z.2f}", ha="center", va="center", color=colour)

    side = min(2 + 0.4 * len(people), 7.5)
    return chart_svg(draw, width=side + 1, height=side)


CHARTS = {"answers": alpha_by_answer, "targets": alpha_by_target, "pairs": kappa_by_pair}
