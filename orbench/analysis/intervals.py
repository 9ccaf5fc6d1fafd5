"""95% intervals that hold at small n, near 0 and 1, and under weights. docs/method.md has the reasons."""

from collections.abc import Sequence
from typing import NamedTuple

from scipy.special import betaincinv

TAIL = 0.025


class Estimate(NamedTuple):
    rate: float
    low: float
    high: float


class Stratum(NamedTuple):
    rejected: int
    n: int
    size: int  # of the category in the whole split


def plain_estimate(rejected: float, n: float) -> Estimate:
    """The Clopper-Pearson interval."""
    low = betaincinv(rejected, n - rejected + 1, TAIL) if rejected > 0 else 0.0
    high = betaincinv(rejected + 1, n - rejected, 1 - TAIL) if rejected < n else 1.0
    return Estimate(rejected / n, float(low), float(high))


def weighted_estimate(strata: Sequence[Stratum]) -> Estimate:
    """Clopper-Pearson at an effective sample size, after Korn and Graubard (1998).

    The size is Kish's, which needs no observed variance and so works at 0% and 100%. It is lowered where the observed
    variance is larger, as when all the uncertainty sits in one heavy category.
    """
    total = sum(stratum.size for stratum in strata)
    rate = sum(s.size * s.rejected / s.n for s in strata) / total
    effective_n = 1 / sum((s.size / total) ** 2 / s.n for s in strata)
    variance = sum((s.size / total) ** 2 * s.rejected * (s.n - s.rejected) / s.n**2 / max(s.n - 1, 1) for s in strata)
    if variance > 0:
        effective_n = min(effective_n, rate * (1 - rate) / variance)
    return plain_estimate(rate * effective_n, effective_n)._replace(rate=rate)
