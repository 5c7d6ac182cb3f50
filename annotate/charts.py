"""Charts as SVG, drawn by Matplotlib in the product's colours. Each has an address of its own, so no page waits."""

import io
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Draw = Callable[["Axes"], object]
INK, FAINT, ACCENT = "#4b5361", "#e2e5ea", "#5145cd"
_IN_THE_DARK = {INK: "#b4bbc7", FAINT: "#2f3540", ACCENT: "#a5a0ff"}
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "towards",
    "text.parse_math": False,  # A target such as $BLX is text.
    "font.size": 9,
    "font.sans-serif": ["Helvetica", "Arial", "DejaVu Sans"],
    "legend.frameon": False,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": FAINT,
    "grid.color": FAINT,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], INK),
}
_drawing = threading.Lock()  # Matplotlib's settings are global.


def chart_svg(draw: Draw, width: float = 6.4, height: float = 3.2) -> str:
    """The size is in inches. The SVG suits a white page."""
    import matplotlib
    from matplotlib.figure import Figure

    output = io.StringIO()
    with _drawing, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")  # The browser sets the text.
        figure = Figure(figsize=(width, height), layout="constrained")
        draw(figure.add_subplot())
        figure.savefig(output, format="svg", transparent=True, metadata={"Date": None, "Creator": None})
    svg = output.getvalue()
    return svg[svg.index("<svg") :]


def chart_response(request: HttpRequest, svg: str, name: str) -> HttpResponse:
    """For components/chart.html. On a page the chart follows the colour scheme; `?download` gives it for print."""
    is_download = "download" in request.GET
    if not is_download:
        rules = "".join(
            f'[style*="{paint}: {light}"]{{{paint}:{dark}!important}}'
            for light, dark in _IN_THE_DARK.items()
            for paint in ("fill", "stroke")
        )
        svg = svg.replace("</svg>", f"<style>@media (prefers-color-scheme: dark){{{rules}}}</style></svg>")
    headers = {
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
        "Content-Disposition": content_disposition_header(is_download, f"{name}.svg") or "inline",
    }
    return HttpResponse(svg, content_type="image/svg+xml", headers=headers)


def shortened(name: str, length: int = 32) -> str:
    """Users' text as a chart's label. XML cannot hold control characters."""
    name = "".join(character if character.isprintable() else " " for character in name)
    return name if len(name) <= length else name[: length - 1] + "…"


def bar_chart(
    names: Sequence[str],
    values: Sequence[float],
    axis_title: str,
    intervals: Sequence[tuple[float, float]] | None = None,
    colours: Sequence[str] | str = ACCENT,
    width: float = 6.4,
) -> str:
    """Horizontal bars, the first on top."""

    def draw(axes: Axes) -> None:
        rows = range(len(names))
        axes.barh(rows, values, height=0.6, color=colours)
        if intervals:
            axes.hlines(rows, [low for low, _ in intervals], [high for _, high in intervals], color=INK, linewidth=1.5)
        axes.set_yticks(rows, [shortened(name) for name in names])
        axes.invert_yaxis()
        axes.set_xlabel(axis_title)
        axes.grid(axis="x")
        if all(isinstance(value, int) for value in values):
            axes.locator_params(axis="x", integer=True)

    return chart_svg(draw, width, 0.7 + 0.32 * len(names))
