"""Five of R's statistical functions in Python. test_ministats.py holds them to R."""

import numpy as np
from scipy import stats


def mad(x, na_rm=False):
    """The median absolute deviation, scaled to estimate a normal standard deviation."""
    if na_rm:
        x = x[~np.isnan(x)]
    return 1.4826 * np.median(np.abs(x - np.median(x))) if len(x) else np.nan


def false_discovery_rates(p):
    """Benjamini and Hochberg's adjusted p-values. A missing one does not count as a test."""
    known = np.flatnonzero(~np.isnan(p))
    rising = known[np.argsort(p[known])]
    bounds = p[rising] * len(known) / np.arange(1, len(known) + 1)
    adjusted = np.full(len(p), np.nan)
    adjusted[rising] = np.minimum.accumulate(bounds[::-1])[::-1]
    return adjusted


def welch_p_value(x, y):
    """Two-sided, for means that are equal and variances that need not be."""
    if min(len(x), len(y)) < 2:
        raise ValueError("each sample needs two values")
    a, b = np.var(x, ddof=1) / len(x), np.var(y, ddof=1) / len(y)
    if not np.any(x) and not np.any(y):
        return np.nan  # R refuses other constants, but not zeros: Hypothesis found this.
    if a + b == 0:
        raise ValueError("both samples are constant")
    degrees = (a + b) ** 2 / (a**2 / (len(x) - 1) + b**2 / (len(y) - 1))
    return 2 * stats.t.sf(abs(np.mean(x) - np.mean(y)) / np.sqrt(a + b), degrees)


def huber(y, k=1.5):
    """Huber's M-estimate of location, with the MAD as its scale."""
    mu, s = np.median(y), mad(y)
    if s == 0:
        raise ValueError("more than half of the values are equal")
    for _ in range(200):
        mu = np.clip(y, mu - k * s, mu + k * s).mean()
    return {"mu": mu, "s": s}


def ginv(x):
    """The Moore-Penrose inverse. R counts more singular values as zero than numpy does."""
    return np.linalg.pinv(x, rtol=np.sqrt(np.finfo(float).eps))
