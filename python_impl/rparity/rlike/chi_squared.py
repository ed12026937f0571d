"""Chi-squared draws, which are gamma draws, and Student's t, which is built on them."""

import math

from rparity.rlike.gamma import gamma_rand
from rparity.rlike.jit import kernel, shared
from rparity.rlike.normal import normal_rand, standard_normal
from rparity.rlike.poisson import poisson_rand
from rparity.rlike.recycling import Doubles, at
from rparity.rlike.twister import Stream


@shared
def chi_squared_rand(stream: Stream, df: float) -> float:
    """`rchisq(1, df)`."""
    return gamma_rand(stream, df / 2.0, 2.0) if 0.0 <= df < math.inf else math.nan


@shared
def noncentral_rand(stream: Stream, df: float, ncp: float) -> float:
    """`rchisq(1, df, ncp)`: a Poisson mixture of central ones."""
    if not (df >= 0.0 and 0.0 <= ncp < math.inf):
        return math.nan
    shift = chi_squared_rand(stream, 2.0 * poisson_rand(stream, 0.5 * ncp))
    return shift + gamma_rand(stream, df / 2.0, 2.0)


@shared
def student_rand(stream: Stream, df: float) -> float:
    """`rt(1, df)`."""
    if not df > 0.0:
        return math.nan
    z = standard_normal(stream)
    return z if df == math.inf else z / math.sqrt(chi_squared_rand(stream, df) / df)


@kernel
def fill_chi_squared(stream: Stream, df: Doubles, out: Doubles) -> None:
    for i in range(len(out)):
        out[i] = chi_squared_rand(stream, at(df, i))


@kernel
def fill_noncentral(stream: Stream, df: Doubles, ncp: Doubles, out: Doubles) -> None:
    for i in range(len(out)):
        out[i] = noncentral_rand(stream, at(df, i), at(ncp, i))


@kernel
def fill_student(stream: Stream, df: Doubles, out: Doubles) -> None:
    for i in range(len(out)):
        out[i] = student_rand(stream, at(df, i))


@kernel
def fill_noncentral_student(stream: Stream, df: Doubles, ncp: Doubles, out: Doubles) -> None:
    """R draws all the numerators first."""
    for i in range(len(out)):
        out[i] = normal_rand(stream, at(ncp, i), 1.0)
    for i in range(len(out)):
        out[i] /= math.sqrt(chi_squared_rand(stream, at(df, i)) / at(df, i))
