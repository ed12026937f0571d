"""Walk back from a result that differs, to the earliest step that does."""

import numpy as np

from rparity.diff import layout
from rparity.explain.agreement import Agreement, Suspect, could_be_cause, numbers_of
from rparity.explain.fits import in_the_fit
from rparity.explain.steps import Step, behind
from rparity.ledger.entry import MAX_PARTS
from rparity.values import NULL
from rparity.verdict import Pair

# These hand a value on as it is.
_PRESENTERS = {"print", "cat", "(", "c", "round", "signif", "float", "int", "str", "format"}
_PRESENTERS |= {"paste", "paste0", "sprintf", "summary", "to_csv", "write.csv", "DataFrame"}
_PRESENTERS |= {"data.frame", "values", "tolist", "to_string"}
_ARITHMETIC = {"+", "-", "*", "/", "^"}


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
    return in_the_fit(agreement, r, port) or Suspect(r, port)


def _earlier(agreement: Agreement, r: Step, port: Step) -> tuple[Step, Step]:
    """Whatever their names, the only inputs that each side lacks of the other's are partners."""
    ours, theirs = (
        [x for x in step.needs if x.value is not None and agreement.is_suspect(x)]
        for step in (r, port)
    )
    compound = r.compound or port.compound
    if len(ours) == len(theirs) == 1 and _alike(agreement, ours[0], theirs[0]):
        # Two loops may well start from other numbers, but not from other data.
        return (r, port) if compound and ours[0].shape == (1,) else (ours[0], theirs[0])
    if compound:
        return r, port
    holders = [x for x in port.needs if len(port.needs) == 1 and (x.view or x in theirs)]
    picked = next((x for x in holders if _has_the_fault(x, port, agreement.pair)), None)
    return _source(r, ours), picked or _source(port, theirs)


def _has_the_fault(holder: Step, step: Step, pair: Pair) -> bool:
    """The step only picks the wrong number out of a record, in which R's is nowhere."""
    difference, value = pair.first_difference, holder.value
    if not (difference and value and value.kind == "list") or step.site.calls & _ARITHMETIC:
        return False
    if not all(isinstance(x, float) for x in (difference.r, difference.python)):
        return False
    numbers = [x for part in value.data[:MAX_PARTS] for x in numbers_of(part)]
    digits = pair.partner.value.leeway and pair.partner.value.leeway.decimals
    slack = 10.0**-digits / 2 if digits else 0
    r, port = (
        any(np.isclose(x, wanted, 1e-9, slack).any() for x in numbers)  # type: ignore[arg-type]
        for wanted in (difference.r, difference.python)
    )
    return port and not r


def _alike(agreement: Agreement, r: Step, port: Step) -> bool:
    found = agreement.compared(r, port)
    if not (found and could_be_cause(r, port, found)):
        return False
    shared = not r.site.calls.isdisjoint(port.site.calls)
    return r.is_model or max(r.shape) > 1 or shared or found.gap < 0.5


def _source(step: Step, suspects: list[Step]) -> Step:
    """The step from which this one only takes its value, or which began to change the variable."""
    if step.site.kind == "element" and not layout.is_frame(step.value or NULL):
        return step  # It fills what was only laid out.
    only = suspects or [x for x in step.needs if x.is_model]
    if step.site.kind != "element" and step.site.calls <= _PRESENTERS and len(only) == 1:
        return only[0]
    same = (x for x in suspects if x.site.name == step.site.name and x.shape == step.shape)
    return next((x for x in same if not x.is_model), step)
