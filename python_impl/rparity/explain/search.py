"""Walk back from a result that differs, to the earliest step that does."""

from typing import Literal, NamedTuple

import numpy as np

from rparity.diff import layout
from rparity.explain.agreement import Agreement, columns_of, could_be_cause
from rparity.explain.steps import Step, behind

# These hand a value on as it is.
_PRESENTERS = {"print", "cat", "(", "c", "round", "signif", "float", "int", "str", "format"}
_PRESENTERS |= {"paste", "paste0", "sprintf", "summary", "to_csv", "write.csv", "DataFrame"}
_PRESENTERS |= {"data.frame", "values", "tolist", "to_string"}
_SCALE_BY_THEMSELVES = {"svm", "prcomp", "glmnet", "cv.glmnet", "train"}
_SUBSETS = {"[", "subset", "filter", "query", "dropna"}
_FITS = {"fit", "fit_transform", "fit_predict"}


class Suspect(NamedTuple):
    r: Step
    port: Step
    part: Literal["value", "training data", "fit"] = "value"


def first_suspect(agreement: Agreement) -> Suspect:
    """A step that agrees clears all that led to it."""
    r, port = agreement.r.last, agreement.port.last
    suspects = behind(port, agreement.is_suspect)
    for step in suspects[:-1]:
        twin = agreement.twins.get(step)
        if twin and could_be_cause(twin, step, agreement.compared(twin, step)):
            r, port = twin, step
            break
    while (earlier := _earlier(agreement, r, port)) != (r, port):
        r, port = earlier
    return _in_the_fit(agreement, r, port) or Suspect(r, port)


def _earlier(agreement: Agreement, r: Step, port: Step) -> tuple[Step, Step]:
    """Whatever their names, the only inputs that each side lacks of the other's are partners."""
    ours, theirs = (
        [x for x in step.needs if x.value is not None and agreement.is_suspect(x)]
        for step in (r, port)
    )
    if r.compound or port.compound:
        return r, port
    if len(ours) == len(theirs) == 1 and _alike(agreement, ours[0], theirs[0]):
        return ours[0], theirs[0]
    return _source(r, ours), _source(port, theirs)


def _alike(agreement: Agreement, r: Step, port: Step) -> bool:
    found = agreement.compared(r, port)
    if not (found and could_be_cause(r, port, found)):
        return False
    shared = not r.site.calls.isdisjoint(port.site.calls)
    return r.is_model or max(r.shape) > 1 or shared or found.gap < 0.5


def _source(step: Step, suspects: list[Step]) -> Step:
    """The step from which this one only takes its value, or which began to change the variable."""
    if step.site.calls <= _PRESENTERS and len(only := suspects or step.needs) == 1:
        return only[0] if only[0].value is not None else step
    same = (x for x in suspects if x.site.name == step.site.name and x.shape == step.shape)
    return next((x for x in same if not x.is_model), step)


def _in_the_fit(agreement: Agreement, r: Step, port: Step) -> Suspect | None:
    """What a model gives is blamed on its data first, and then on its arguments."""
    ours, theirs = (behind(step, agreement.is_suspect) for step in (r, port))
    fits = [x for x in theirs if x.is_model or x.site.calls & _FITS]
    if not fits or port.compound:
        return None
    fit = next((x for x in fits[::-1] if x.site.calls & _FITS), fits[-1])
    predictions = [x for x in ours if x.shape == fit.shape]
    r_fit = next((x for x in ours[::-1] if x.is_model), predictions[0] if predictions else r)
    users = [fit, *(x for x in theirs if fit in x.needs and "predict" in x.site.calls)]
    if _SCALE_BY_THEMSELVES.isdisjoint(r_fit.site.calls) and (
        found := _in_the_data(agreement, ours, users)
    ):
        return found
    rows = [max((x.shape[0] for x in _tables(step)), default=0) for step in (r_fit, fit)]
    if all(rows) and rows[0] != rows[1] and _SUBSETS.isdisjoint(r_fit.site.calls | fit.site.calls):
        return Suspect(r_fit, fit, "training data")
    # `model = SVC(...)` has the arguments, where `model.fit(X, y)` has none.
    makers = (x for x in fit.needs if _is_estimator(x) and fit.site.calls & _FITS)
    return Suspect(r_fit, next(makers, fit), "fit")


def _is_estimator(step: Step) -> bool:
    return step.is_model or (not any(True for _ in columns_of(step.value)) and _makes(step))


def _makes(step: Step) -> bool:
    return step.site.kind == "assign" and step.site.name not in step.site.reads


def _tables(step: Step) -> list[Step]:
    """What it reads that has a row for each case."""
    data = [x for x in step.needs if not x.is_model and x.shape[0] > 1]
    rows = max((x.shape[0] for x in data), default=0)
    return [x for x in data if x.shape[0] == rows]


def _in_the_data(agreement: Agreement, ours: list[Step], users: list[Step]) -> Suspect | None:
    """R may pick its rows inside the call, so the port's numbers need only be among R's."""
    strange = [x for user in users for x in _tables(user) if agreement.is_suspect(x)]
    inputs = [x for step in ours for x in _tables(step)] if strange else []
    numbers = [x for step in inputs for x in columns_of(step.value) if x.dtype != object]
    if not numbers:
        return None
    pool = np.unique(np.concatenate(numbers).astype(np.float32))

    def is_strange(step: Step) -> bool:
        columns = (x for x in columns_of(step.value) if x.dtype != object)
        fractions = (x[np.isfinite(x) & (x != np.round(x))].astype(np.float32) for x in columns)
        return any(len(x) and np.isin(x, pool).mean() < 0.5 for x in fractions)

    for table in filter(is_strange, strange):
        rows = table.shape[0]
        first = behind(table, lambda x, rows=rows: x.shape[0] == rows and is_strange(x))[0]  # type: ignore[misc]
        like = [x for x in inputs if x.value is not None and len(layout.squeezed(x.shape)) > 1]
        return Suspect(
            min(like or inputs, key=lambda x: abs(x.shape[0] - rows)), first, "training data"
        )
    return None
