"""95% intervals that hold at small n, near 0 and 1, and under weights. docs/rates.md has the reasons."""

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


def estimate(strata: Sequence[Stratum]) -> Estimate:
    """The rate with each stratum weighted by its size. With one stratum, the interval is Clopper-Pearson's."""
    rate = sum(s.size * s.rejected / s.n for s in strata) / sum(s.size for s in strata)
    weights = [s.size / s.n for s in strata]  # how many prompts one reply stands for
    rejected, accepted = [s.rejected for s in strata], [s.n - s.rejected for s in strata]
    return Estimate(rate, 1 - _upper_bound(accepted, rejected, weights), _upper_bound(rejected, accepted, weights))


def allow_for_unseen(seen: Estimate, unseen_share: float) -> Estimate:
    """Widens the interval for the share of a split that no reply speaks for, where the rate could be anything."""
    return Estimate(seen.rate, seen.low * (1 - unseen_share), seen.high + (1 - seen.high) * unseen_share)


def _upper_bound(hits: Sequence[int], misses: Sequence[int], weights: Sequence[float]) -> float:
    """Clopper-Pearson's bound is a beta quantile, after adding one imagined hit.

    Under weights, that hit gets the largest weight, and each weighted count is taken for a gamma variable of the same
    mean and variance, as Fay and Feuer (1997) do for standardised rates. Their ratio is then a rescaled beta.
    """
    if not any(misses):
        return 1.0
    hit_shape, hit_scale = _gamma([*hits, 1], [*weights, max(weights)])
    miss_shape, miss_scale = _gamma(misses, weights)
    beta = float(betaincinv(hit_shape, miss_shape, 1 - TAIL))
    return hit_scale * beta / (hit_scale * beta + miss_scale * (1 - beta))


def _gamma(counts: Sequence[int], weights: Sequence[float]) -> tuple[float, float]:
    mean = sum(count * weight for count, weight in zip(counts, weights, strict=True))
    variance = sum(count * weight**2 for count, weight in zip(counts, weights, strict=True))
    return mean**2 / variance, variance / mean
