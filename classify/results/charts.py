"""Shares with their intervals: side by side, or over time. A hollow mark is an uncorrected share."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from annotate.charts import INK, chart_svg, shortened
from annotate.labels import COLOURS, NAMES, SENTIMENTS
from classify.results.groups import Group
from classify.results.splits import MISSING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

GROUPS_DRAWN = 20
MARKERS = dict(zip(SENTIMENTS, "^ov", strict=True))


def have_intervals(groups: Iterable[Group]) -> bool:
    return any(group.method != "uncorrected" for group in groups)


def _series(groups: tuple[Group, ...], code: int) -> np.ndarray:
    """Four rows: the shares, the two ends of their intervals, and the model's raw shares."""
    shares = [group.shares[code] for group in groups]
    return np.array([(*(one.interval or (one.raw, None, None)), one.raw) for one in shares], float).reshape(-1, 4).T


def _mark(axes: Axes, x: np.ndarray, y: np.ndarray, label: str, is_hollow: np.ndarray, size: float) -> None:
    colour = COLOURS[label]
    axes.plot(x[~is_hollow], y[~is_hollow], MARKERS[label], color=colour, markersize=size, label=NAMES[label])
    axes.plot(x[is_hollow], y[is_hollow], MARKERS[label], color=colour, markersize=size, markerfacecolor="none")


def _axis_title(groups: tuple[Group, ...], spread: str) -> str:
    return f"Share (%), with its 95% {spread}" if have_intervals(groups) else "Uncorrected share (%)"


def _legend(axes: Axes, groups: tuple[Group, ...], columns: int = 5) -> None:
    if any(group.method == "uncorrected" for group in groups):
        axes.plot([], [], " ", label="Hollow: uncorrected")
    axes.figure.legend(loc="outside upper center", ncols=columns, handletextpad=0.3, columnspacing=1)


@lru_cache(maxsize=32)
def side_by_side(groups: tuple[Group, ...], is_narrow: bool) -> str:
    groups = groups[:GROUPS_DRAWN]

    def draw(axes: Axes) -> None:
        for code, label in enumerate(SENTIMENTS):
            shares, low, high, raw = 100 * _series(groups, code)
            places, is_hollow = np.arange(len(groups)) + 0.22 * (code - 1), np.isnan(low)
            axes.hlines(places, low, high, color=COLOURS[label], linewidth=1.8)
            _mark(axes, shares, places, label, is_hollow, 5.5)
            name = "Model’s count" if code == len(SENTIMENTS) - 1 and not is_hollow.all() else None
            axes.plot(raw[~is_hollow], places[~is_hollow], "|", color=INK, markersize=6, label=name)
        axes.set_yticks(range(len(groups)), [shortened(group.name, 14 if is_narrow else 24) for group in groups])
        axes.set_yticks(np.arange(len(groups)) + 0.5, minor=True)
        axes.tick_params(which="minor", length=0)
        axes.set(xlim=(-2, 102), ylim=(max(len(groups), 1) - 0.5, -0.5), xlabel=_axis_title(groups, "interval"))
        axes.grid(axis="x")
        axes.grid(axis="y", which="minor")
        _legend(axes, groups, 2 if is_narrow else 5)

    return chart_svg(draw, width=3.8 if is_narrow else 7, height=1 + 0.42 * len(groups))


@lru_cache(maxsize=32)
def over_time(groups: tuple[Group, ...]) -> str:
    from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

    groups = tuple(group for group in groups if group.key != MISSING)
    # Some files write the year 9999 for no time, and Matplotlib cannot draw a margin beyond it.
    if len(groups) < 2 or groups[-1].key >= "9000":
        return side_by_side(groups, False)
    times = np.array([np.datetime64(group.key.replace(" ", "T")) for group in groups], "datetime64[m]")

    def draw(axes: Axes) -> None:
        for code, label in enumerate(SENTIMENTS):
            shares, low, high, raw = 100 * _series(groups, code)
            axes.fill_between(times, low, high, color=COLOURS[label], alpha=0.14, linewidth=0)
            axes.plot(times, raw, ":", color=COLOURS[label], linewidth=1)
            axes.plot(times, shares, color=COLOURS[label], linewidth=1.3)
            _mark(axes, times, shares, label, np.isnan(low), 5 if len(groups) < 50 else 2.5)
        if have_intervals(groups):
            axes.plot([], [], ":", color=INK, linewidth=1, label="Model’s count")
        locator = AutoDateLocator(minticks=2, maxticks=10)
        axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
        axes.set(ylim=(-2, 102), ylabel=_axis_title(groups, "band"))
        axes.grid(axis="y")
        _legend(axes, groups)

    return chart_svg(draw, width=9.5, height=3)


def shares_chart(groups: list[Group], *, is_timeline: bool, is_narrow: bool = False) -> str:
    return over_time(tuple(groups)) if is_timeline else side_by_side(tuple(groups), is_narrow)
