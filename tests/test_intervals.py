import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, binomtest

from orbench.analysis.intervals import Stratum, estimate

HARD_1K_SIZES = np.array([72, 41, 106, 54, 527, 199, 63, 66, 125, 66])
counts = st.integers(1, 500).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


def plain_estimate(rejected, n):
    return estimate([Stratum(rejected, n, n)])


@given(counts)
def test_the_plain_interval_is_scipys_exact_one(count):
    expected = binomtest(*count).proportion_ci(method="exact")
    assert plain_estimate(*count) == pytest.approx((count[0] / count[1], expected.low, expected.high), abs=1e-9)


@pytest.mark.parametrize("n", [1, 3, 10, 30, 200])
def test_the_plain_interval_covers_95_percent_at_every_rate(n):
    _, low, high = np.array([plain_estimate(k, n) for k in range(n + 1)]).T
    for rate in np.linspace(0.001, 0.999, 200):
        assert binom.pmf(np.arange(n + 1), n, rate)[(low <= rate) & (rate <= high)].sum() >= 0.95


@given(st.lists(st.tuples(counts, st.integers(1, 30_000)), min_size=1, max_size=12))
def test_a_weighted_interval_holds_its_rate(groups):
    rate, low, high = estimate([Stratum(*count, size) for count, size in groups])
    assert 0 <= low <= rate <= high <= 1
    assert low < high
    assert rate == pytest.approx(np.average([k / n for (k, n), _ in groups], weights=[size for _, size in groups]))


@pytest.mark.parametrize("per_category", [1, 3, 10, 20, 40])
@pytest.mark.parametrize(
    "rates",
    [[0.01] * 10, [0.5] * 10, [0.98] * 10, [0] * 4 + [0.5] + [0] * 5, [1] * 4 + [0.8] + [1] * 5, np.linspace(0, 1, 10)],
    ids=["rare", "half", "nearly all", "only the heavy one", "all but the heavy one", "spread"],
)
def test_the_weighted_interval_covers_95_percent(per_category, rates):
    truth = np.average(rates, weights=HARD_1K_SIZES)
    samples = np.random.default_rng(0).binomial(per_category, rates, size=(2000, 10))
    estimates = [
        estimate([Stratum(k, per_category, size) for k, size in zip(row, HARD_1K_SIZES.tolist(), strict=True)])
        for row in samples.tolist()
    ]
    assert np.mean([low <= truth <= high for _, low, high in estimates]) >= 0.94  # two standard errors below 95%
