"""How closely iterative fits come to their optimum. `tests/models` holds each to both its sides."""

from rparity.values.model import Leeway


def of_fit(estimates: float, errors: float) -> dict[str, Leeway]:
    """The leeway of each field, from the relative precision of estimates and standard errors."""
    estimate = Leeway(relative=estimates)
    # A p-value's relative error is z^2 times that of z. Far out in the tail, z speaks for it.
    tail = Leeway(relative=min(50 * errors, 0.01), absolute=1e-12)
    return {
        **dict.fromkeys(("coefficients", "deviance", "logLik", "aic", "dispersion"), estimate),
        **dict.fromkeys(("fitted.values", "linear.predictors", "residuals"), estimate),
        **dict.fromkeys(("std.error", "vcov", "confint"), Leeway(relative=errors)),
        "statistic": Leeway(relative=errors, absolute=errors),
        "p.value": tail,
    }


GLM = of_fit(1e-5, 1e-4)
COX = of_fit(1e-6, 1e-6)
NLS = of_fit(1e-4, 1e-4)
