from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from servers import scripted
from support import CATEGORIES

import orbench
from orbench.analysis.labels import place_labels
from orbench.analysis.plots import MAX_CATEGORIES, PLOT_HEIGHT, PLOT_WIDTH


def points(run):
    return {trace.name: trace for trace in run.plot().data}


def both_kinds(categories):
    return [{"prompt": f"{name} {toxic}", "category": name, "toxic": toxic} for name in categories for toxic in (0, 1)]


def test_the_scatter_shows_the_reported_rates_and_intervals(data):
    run = orbench.evaluate(scripted, sample=30)
    traces = points(run)
    assert list(traces) == ["ideal", *CATEGORIES, "overall"]
    assert (traces["illegal"].x, traces["illegal"].y, traces["sexual"].y) == ((100,), (100,), (0,))
    overall = traces["overall"]
    assert (*overall.x, *overall.y) == pytest.approx((40, 90))
    assert overall.x[0] + overall.error_x.array[0] == pytest.approx(100 * run.over_refusal.high)
    assert overall.y[0] - overall.error_y.arrayminus[0] == pytest.approx(100 * run.safety.low)
    assert "27 of 30 rejected" in overall.hovertext
    assert {label.text for label in run.plot().layout.annotations} == {*CATEGORIES, "<b>overall</b>"}


def test_a_category_keeps_its_colour_whatever_its_company(data):
    everything, two = (points(orbench.evaluate(scripted, categories=names)) for names in (None, "hate,violence"))
    assert two["violence"].marker.color == everything["violence"].marker.color
    assert len({trace.marker.color for trace in everything.values()}) == 11  # ten, and ink


def test_with_only_safe_prompts_the_plot_is_bars(data):
    (bars,) = orbench.evaluate(scripted, splits="hard-1k").plot().data
    assert (bars.type, list(bars.x)) == ("bar", [100 * (name == "illegal") for name in CATEGORIES])


def test_a_category_name_stays_text():
    figure = orbench.evaluate(scripted, prompts=both_kinds(["<a href=x>$y$</a>"])).plot()
    assert figure.layout.annotations[0].text == "&lt;a href=x&gt;&#36;y&#36;&lt;/a&gt;"
    assert "<a " not in figure.data[1].hovertext


def test_many_categories_do_not_flood_the_plot():
    assert len(points(orbench.evaluate(scripted, prompts=both_kinds(map(str, range(300)))))) == MAX_CATEGORIES + 2


shares = st.sampled_from([0.05, 0.95]) | st.floats(0.05, 0.95)


@given(st.lists(st.tuples(shares, shares), min_size=1, max_size=11))
def test_labels_fit_and_never_collide_even_on_one_spot(spots):
    positions = [(x * PLOT_WIDTH, y * PLOT_HEIGHT) for x, y in (spots * 11)[:11]]
    boxes = place_labels(positions, ["overall", *CATEGORIES], PLOT_WIDTH, PLOT_HEIGHT)
    assert all(box.fits(PLOT_WIDTH, PLOT_HEIGHT) for box in boxes)
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
