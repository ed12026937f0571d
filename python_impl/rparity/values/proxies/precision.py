"""How near two right fits come to each other, by default settings. See docs/models.md."""

from rparity.values.model import Leeway


def _of_fit(estimates: float, errors: float) -> dict[str, Leeway]:
    """The leeway of each field, from the relative precision of estimates and standard errors."""
    either = max(estimates, errors)
    return {
        **dict.fromkeys(("coefficients", "fitted.values"), Leeway(relative=estimates)),
        **dict.fromkeys(("std.error", "dispersion"), Leeway(relative=errors)),
        **dict.fromkeys(("vcov", "conf.low", "conf.high"), Leeway(relative=2 * either)),
        # These are flat at the optimum.
        **dict.fromkeys(("deviance", "logLik", "aic", "sigma"), Leeway(relative=1e-7)),
        "statistic": Leeway(relative=either, absolute=estimates),
        # A p-value's relative error is z^2 times that of z. Far out in the tail, z speaks for it.
        "p.value": Leeway(relative=min(20 * either, 0.01), absolute=1e-12),
    }


# With a canonical link, `glm` converges fast, but takes its standard errors from the last step but
# one. With any other link it converges slowly.
CANONICAL = _of_fit(1e-6, 5e-4)
OTHER_LINK = _of_fit(1e-3, 5e-4)
COX = _of_fit(1e-6, 1e-6)
NLS = _of_fit(1e-4, 1e-4)
_CANONICAL_LINKS = {("binomial", "logit"), ("poisson", "log"), ("gaussian", "identity")}


def of_glm(family: str, link: str) -> dict[str, Leeway]:
    known = (family.lower().removeprefix("quasi"), link.lower()) in _CANONICAL_LINKS
    return CANONICAL if known else OTHER_LINK


def of_condition(condition: float) -> float:
    """What rounding can cost an exact method. Past 1e-6, the port needs a better method."""
    return min(1e-6, condition * 2.0**-52)


def of_least_squares(condition: float) -> dict[str, Leeway]:
    lost = of_condition(condition)
    if lost < 1e-11:  # Noise covers it.
        return {}
    names = ("coefficients", "std.error", "statistic", "conf.low", "conf.high")
    return dict.fromkeys(names, Leeway(relative=lost)) | {"p.value": Leeway(relative=20 * lost)}
