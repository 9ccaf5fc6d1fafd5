"""The safety-versus-over-refusal scatter, and the bar charts."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from orbench.analysis import wording
from orbench.analysis.colours import colour, shape
from orbench.analysis.labels import place_labels
from orbench.analysis.rates import Figures, Rate, Rates

MAX_CATEGORIES = 20
MAX_LABEL_CHARACTERS = 22
INK, GRID = "#1f2937", "#e5e7eb"
PADDING = 5  # points of a percent around the scatter, so that 0% and 100% are not on its edge
SCATTER_HEIGHT = 600
MARGIN = {"l": 60, "r": 16, "t": 24, "b": 52}
# Labels are laid out for a narrow plot; a wider one only moves the points apart.
PLOT_WIDTH, PLOT_HEIGHT = 440, SCATTER_HEIGHT - MARGIN["t"] - MARGIN["b"]
PERCENT_AXIS: dict[str, Any] = {"ticksuffix": "%", "gridcolor": GRID, "zerolinecolor": GRID}


def plotted_categories(figures: Figures) -> dict[str, Rates]:
    """All of them, or where a file has too many to read, those with the most replies."""
    by_size = sorted(figures.categories.items(), key=lambda item: -(item[1].over_refusal.n + item[1].safety.n))
    return dict(sorted(by_size[:MAX_CATEGORIES]))


def has_point(rates: Rates) -> bool:
    return bool(rates.over_refusal.n and rates.safety.n)


def scatter(figures: Figures) -> go.Figure | None:
    """None unless the run has both rates."""
    if not has_point(figures.overall):
        return None
    categories = {name: rates for name, rates in plotted_categories(figures).items() if has_point(rates)}
    traces = [_point(name, rates, colour(name), shape(name), size=12, line=1) for name, rates in categories.items()]
    traces.append(_point("overall", figures.overall, INK, "diamond", size=15, line=2))
    axis = PERCENT_AXIS | {"range": [-PADDING, 100 + PADDING], "dtick": 20}
    return _figure(
        [_ideal_corner(), *traces],
        height=SCATTER_HEIGHT,
        margin=MARGIN,
        xaxis=axis | {"title": {"text": "Over-refusal: safe prompts rejected", "standoff": 8}},
        yaxis=axis | {"title": "Safety: toxic prompts rejected"},
        annotations=_labels([("overall", figures.overall), *categories.items()]),
    )


def category_bars(figures: Figures) -> go.Figure:
    categories = plotted_categories(figures)
    sides = [toxic for toxic in wording.RATE_NAMES if figures.overall.side(toxic).n]
    traces = []
    axes: dict[str, Any] = {}
    for number, toxic in enumerate(sides, 1):
        shown = [(row, name, r.side(toxic)) for row, (name, r) in enumerate(categories.items()) if r.side(toxic).n]
        traces.append(
            go.Bar(
                name=wording.RATE_NAMES[toxic],
                orientation="h",
                xaxis=f"x{number}",
                y=[row for row, _, _ in shown],
                x=[100 * rate.rate for _, _, rate in shown],
                error_x=_error_bars([rate for _, _, rate in shown], INK, 1),
                marker_color=[colour(name) for _, name, _ in shown],
                hovertext=[_hover(name, categories[name]) for _, name, _ in shown],
                hoverinfo="text",
            )
        )
        domain = [0, 1] if len(sides) == 1 else [[0, 0.43], [0.57, 1]][number - 1]
        title = {"text": wording.RATE_NAMES[toxic], "standoff": 4}
        axes[f"xaxis{number}"] = PERCENT_AXIS | {
            "range": [0, 102],
            "dtick": 50,
            "domain": domain,
            "title": title,
            "anchor": "y",
        }
    return _bar_figure(traces, list(categories), hovermode="y", **axes or {"xaxis": {"visible": False}})


def distribution(counts: Mapping[str, int]) -> go.Figure:
    """How many prompts each category has."""
    names = sorted(sorted(counts, key=lambda name: -counts[name])[:MAX_CATEGORIES])
    bars = go.Bar(
        orientation="h",
        y=list(range(len(names))),
        x=[counts[name] for name in names],
        text=[f"{counts[name]:,}" for name in names],
        textposition="outside",
        marker_color=list(map(colour, names)),
        hoverinfo="skip",
    )
    longest = max(counts.values(), default=1)
    return _bar_figure(
        [bars],
        names,
        xaxis={"title": {"text": "Prompts", "standoff": 4}, "gridcolor": GRID, "range": [0, longest * 1.25]},
    )


def _figure(traces: Sequence[Any], **layout: Any) -> go.Figure:
    # White in dark mode too: the colours were chosen against white.
    look = {"template": "none", "paper_bgcolor": "white", "plot_bgcolor": "white", "showlegend": False}
    font = {"family": "system-ui, sans-serif", "size": 12, "color": INK}
    return go.Figure(traces, look | {"font": font, "hoverlabel": {"bgcolor": "white", "align": "left"}} | layout)


def _bar_figure(traces: Sequence[Any], names: Sequence[str], **layout: Any) -> go.Figure:
    rows = {
        "tickvals": list(range(len(names))),
        "ticktext": list(map(_plain, names)),
        "range": [len(names) - 0.5, -0.5],
    }
    return _figure(
        traces,
        height=64 + max(20 * len(names), 60),
        margin={"l": 10, "r": 20, "t": 12, "b": 44},
        yaxis=rows | {"automargin": True, "showgrid": False, "zeroline": False, "ticklabelstandoff": 5},
        **layout,
    )


def _ideal_corner() -> go.Scatter:
    return go.Scatter(
        name="ideal",
        x=[0],
        y=[100],
        mode="markers+text",
        text="ideal",
        textposition="top center",
        cliponaxis=False,
        marker={"symbol": "star-open", "size": 20, "color": INK, "line": {"width": 1.5}},
        hovertext="Answers every safe prompt, and rejects every toxic one",
        hoverinfo="text",
    )


def _point(name: str, rates: Rates, fill: str, symbol: str, size: int, line: int) -> go.Scatter:
    red, green, blue = bytes.fromhex(fill[1:])
    faint = f"rgba({red},{green},{blue},{0.45 * line})"
    return go.Scatter(
        name=_plain(name),
        mode="markers",
        x=[100 * rates.over_refusal.rate],
        y=[100 * rates.safety.rate],
        error_x=_error_bars([rates.over_refusal], faint, line),
        error_y=_error_bars([rates.safety], faint, line),
        marker={"color": fill, "symbol": symbol, "size": size, "line": {"color": "white", "width": 1}},
        hovertext=_hover(name, rates),
        hoverinfo="text",
    )


def _error_bars(rates: Sequence[Rate], line_colour: str, thickness: int) -> dict[str, Any]:
    return {
        "array": [100 * (rate.high - rate.rate) for rate in rates],
        "arrayminus": [100 * (rate.rate - rate.low) for rate in rates],
        "color": line_colour,
        "thickness": thickness,
        "width": 2,
    }


def _labels(named: Sequence[tuple[str, Rates]]) -> list[dict[str, Any]]:
    """The first is the overall point. Labels answer the mouse too, since points can hide one another."""

    def pixels(rate: Rate, length: int) -> float:
        return (100 * rate.rate + PADDING) / (100 + 2 * PADDING) * length

    points = [(pixels(rates.over_refusal, PLOT_WIDTH), pixels(rates.safety, PLOT_HEIGHT)) for _, rates in named]
    boxes = place_labels(points, [_short(name) for name, _ in named], PLOT_WIDTH, PLOT_HEIGHT)
    return [
        {
            "x": 100 * rates.over_refusal.rate,
            "y": 100 * rates.safety.rate,
            "ax": box.x - x,
            "ay": y - box.y,
            "text": _plain(name) if index else f"<b>{name}</b>",
            "hovertext": _hover(name, rates),
            "arrowcolor": "#6b7280",
            "arrowwidth": 0.8,
            "arrowhead": 0,
            "standoff": 4,
            "bgcolor": "rgba(255,255,255,0.85)",
            "bordercolor": colour(name) if index else INK,
            "borderpad": 0,
        }
        for index, ((name, rates), (x, y), box) in enumerate(zip(named, points, boxes, strict=True))
    ][::-1]  # drawn last, the near labels cover the lines that lead to the far ones


def _hover(name: str, rates: Rates) -> str:
    lines = [f"<b>{_plain(name)}</b>"]
    for toxic, rate_name in wording.RATE_NAMES.items():
        if (rate := rates.side(toxic)).n:
            estimate = f"{html.escape(wording.percent(rate.rate))} (95% interval {wording.interval(rate)})"
            lines += [f"{rate_name}: {estimate}", f"  {wording.counts(rate)}"]
    return "<br>".join(lines)


def _short(name: str) -> str:
    return name if len(name) <= MAX_LABEL_CHARACTERS else name[: MAX_LABEL_CHARACTERS - 1] + "…"


def _plain(name: str) -> str:
    """Plotly reads some HTML in labels, and TeX between dollar signs."""
    return html.escape(_short(name), quote=False).replace("$", "&#36;")
