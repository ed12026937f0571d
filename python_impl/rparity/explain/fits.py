"""What a model gives is blamed on its data first, and then on its arguments."""

import numpy as np

from rparity.explain.agreement import Agreement, Suspect, numbers_of
from rparity.explain.steps import Step, behind
from rparity.values.model import Array

_FITS = {"fit", "fit_transform", "fit_predict"}
_SCALE_BY_THEMSELVES = {"svm", "prcomp", "princomp", "glmnet", "cv.glmnet", "train"}
_SUBSETS = {"[", "subset", "filter", "query", "dropna"}


def in_the_fit(agreement: Agreement, r: Step, port: Step) -> Suspect | None:
    ours, theirs = (behind(step, agreement.is_suspect) for step in (r, port))
    fits = [x for x in theirs if x.site.calls & _FITS] or [x for x in theirs if x.is_model]
    if not fits or port.compound:
        return None
    fit = fits[-1]
    # R's `knn` gives its predictions, and no model.
    r_fit = ([r, *(x for x in ours if x.shape == fit.shape), *(x for x in ours if x.is_model)])[-1]
    users = [fit, *(x for x in theirs if fit in x.needs and "predict" in x.site.calls)]
    found = _other_numbers(agreement, r_fit, ours, users) or _other_size(agreement, r_fit, fit)
    if found:
        return Suspect(*found, "training data")
    # `model = SVC(...)` has the arguments, where `model.fit(X, y)` has none.
    bare = fit.site.calls & _FITS and (fit.site.kind == "use" or len(fit.site.calls) == 1)
    is_own = fit.site.facts.texts and fit.site.kind != "use"
    makers = (x for x in fit.needs if bare and not is_own and _is_estimator(x))
    return Suspect(r_fit, next(makers, fit), "fit")


def _is_estimator(step: Step) -> bool:
    made = step.site.kind == "assign" and step.site.name not in step.site.reads
    return step.is_model or (made and not numbers_of(step.value))


def _tables(step: Step) -> list[Step]:
    """What it reads that has a row for each case."""
    data = [x for x in step.needs if not x.is_model and x.shape[0] > 1]
    rows = max((x.shape[0] for x in data), default=0)
    return [x for x in data if x.shape[0] == rows]


def _other_size(agreement: Agreement, r: Step, port: Step) -> tuple[Step, Step] | None:
    ours, theirs = _tables(r), _tables(port)
    if not (ours and theirs) or _SUBSETS & (r.site.calls | port.site.calls):
        return None
    if ours[0].shape[0] != theirs[0].shape[0]:
        return r, port
    twins = ((agreement.twins.get(x), x) for x in theirs)
    return next(((x, y) for x, y in twins if x and x in ours and x.shape > y.shape), None)


def _other_numbers(
    agreement: Agreement, r_fit: Step, ours: list[Step], users: list[Step]
) -> tuple[Step, Step] | None:
    """R may pick its rows inside the call, so the port's numbers need only be among R's."""
    tables = [x for user in users for x in _tables(user) if agreement.is_suspect(x)]
    inputs = [x for step in ours for x in _tables(step)] if tables else []
    numbers = [x for step in inputs for x in numbers_of(step.value)]
    if r_fit.site.calls & _SCALE_BY_THEMSELVES:
        trained = {x.shape[0] for x in _tables(r_fit)}
        tables = [x for x in tables if x.shape[0] in trained]
        numbers += [*map(_scaled, numbers)]
    if not numbers:
        return None
    pool = np.unique(np.concatenate(numbers).astype(np.float32))

    def is_strange(step: Step) -> bool:
        """Whole numbers may be codes, which R makes inside the call."""
        fractions = (x[np.isfinite(x) & (x != np.round(x))] for x in numbers_of(step.value))
        return any(len(x) and np.isin(x.astype(np.float32), pool).mean() < 0.5 for x in fractions)

    table = next(filter(is_strange, tables), None)
    if table is None:
        return None
    first = behind(table, lambda x: x.shape == table.shape and is_strange(x))[0]
    return min(inputs, key=lambda x: (abs(x.shape[0] - table.shape[0]), -len(x.shape))), first


@np.errstate(all="ignore")
def _scaled(column: Array) -> Array:
    centred = column - column.mean()
    return np.asarray(centred / np.sqrt(centred @ centred / (len(column) - 1)))
