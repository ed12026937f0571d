"""Comparisons of what is no result. They can add a difference, and never a pass."""

from rparity.ledger.entries import Entries
from rparity.ledger.entry import Entry, Origin
from rparity.pairing import likeness
from rparity.pairing.names import namesake, namesakes
from rparity.pairing.pairs import Pairs
from rparity.runners.observations import tidy

# A part of a value, or its size, says nothing of the rest.
_PICKS = {"head", "tail", "$", "[", "[[", "print", "(", "nrow", "ncol", "length", "dim"}


def add_model_fields(pairs: Pairs) -> list[Entry]:
    """What R's models have beyond their results. Gives the fields that the port lacks."""
    partners: dict[Entry, Entry | None] = {}
    for r, pair in pairs.made.items():
        if r.family and r.parent and not partners.get(r.parent):
            partners[r.parent] = pair.partner.parent if pair.partner.family else None
    lacking = []
    for model, partner in partners.items():
        theirs = {x.key: x for x in partner.view_fields} if partner else {}
        for field in (
            x for x in model.view_fields if x not in pairs.made and not pairs.is_result(x)
        ):
            shown = next(pairs.equals(field, pairs.shown), None)
            if port := theirs.get(field.key) or shown:
                pairs.add(field, port)
                pairs.use(shown or port)
            elif model.is_shown:
                lacking.append(field)
    return lacking


def add_mislabelled_fields(pairs: Pairs, lacking: list[Entry]) -> None:
    """The port shows a number under the name of such a field, and R has that number nowhere."""
    fields = [x for x in (*pairs.made, *lacking) if x.family and x.is_shown and len(x.value) == 1]
    loose = [x for x in pairs.port.shown if fields and len(x.value) == 1 and pairs.is_free(x)]
    for field in (x for x in fields if not pairs.is_result(x)):
        for port in (x for x in loose if likeness.words(x) and likeness.is_alike(field, x)):
            is_named = likeness.words(field) - {"r"} == likeness.words(port) - {"r"}
            if is_named and not pairs.agree(field, port) and not is_in_r(pairs, port):
                pairs.add(field, port)


def add_fields_shown_along(pairs: Pairs, lacking: list[Entry]) -> None:
    """A line that reports a test, as "t = 2.1, df = 9" does, takes all its labels from it."""
    for field in (x for x in lacking if x not in pairs.made):
        telling = filter(likeness.is_telling, field.parent.view_fields if field.parent else ())
        for shown in (y for x in telling for y in pairs.equals(x, pairs.shown) if not y.parent):
            named = [x for x in _beside(pairs.port, shown) if likeness.plain(x.label) == field.key]
            if named and not any(pairs.agree(field, x) for x in named):
                pairs.add(field, named[0])


def add_counters(pairs: Pairs) -> None:
    """A loop's counter beside its results may start elsewhere, but must count in the same way."""
    for pair in [x for x in pairs.agreeing() if len(x.result.times) > 1]:
        ours, theirs = _beside(pairs.r, pair.result), _beside(pairs.port, pair.partner)
        for r, port in zip(ours, theirs, strict=True) if len(ours) == len(theirs) else ():
            if r in pairs.made or pairs.is_result(r) or not pairs.is_free(port):
                continue
            left, right = likeness.numbers(r), likeness.numbers(port)
            counts = likeness.is_whole(r) and likeness.is_alike(r, port) and len(left) == len(right)
            if counts and len({*(left - right).tolist()}) > 1:
                pairs.add(r, port)


def _beside(entries: Entries, entry: Entry) -> list[Entry]:
    """All the values of the printing that shows this one."""
    seen = entries.first.get(entry)
    return entries.printings.get((seen.statement, entry.line), []) if seen else []


def is_in_r(pairs: Pairs, port: Entry) -> bool:
    return any(pairs.agree(x, port) for x in pairs.in_r.like(port, 0, 0, counted=False))


def add_namesakes(pairs: Pairs) -> None:
    """R's other variables, unless the port uses the name for something else."""
    settled = {
        r.root.key for r, x in pairs.made.items() if x.verdict == "differs" or not r.is_shown
    }
    for r in pairs.r.variables:
        if r.scope != "final" or r.key in settled or r.role.temporary or r.role.timed or r.is_model:
            continue
        port = namesake(pairs, r)
        alike = port and not port.role.temporary and likeness.sort_of(r) == likeness.sort_of(port)
        if port and alike and (pairs.agree(r, port) or not _is_reused(pairs, r, port)):
            pairs.add(r, port)


def add_overwritten(pairs: Pairs) -> None:
    """Each file may hold several algorithms, under the same names."""
    for r in (x for x in pairs.book.others if x.scope == "earlier"):
        earlier = (x for x in namesakes(pairs, r) if x.scope == "earlier" and x.role.end)
        if port := next(
            (x for x in earlier if x.role.draws == r.role.draws and pairs.is_free(x)), None
        ):
            pairs.add(r, port)


def _is_reused(pairs: Pairs, r: Entry, port: Entry) -> bool:
    is_typed = r.role.origin <= Origin.MADE and r.key not in pairs.r.shown_names
    is_wording = r.value.kind == "character" and any(" " in str(x) for x in r.value.data[:1])
    if Origin.INPUT in (r.role.origin, port.role.origin) or is_typed or is_wording:
        return True
    if (
        port.parent
        or r.view
        or (r.is_record and r.value.fields().keys() != port.value.fields().keys())
    ):
        return True
    if likeness.is_one_less(r, port) and not (r.role.built or port.role.end):
        return True  # A position, which the port goes on to use.
    elsewhere = [*pairs.equals(r, pairs.shown), *pairs.equals(r, pairs.held)]
    twins = [
        pairs.r.variable(x.key) for x in elsewhere if x.key != r.key and x.key in pairs.r.run.exact
    ]
    if any(pairs.agree(twin, port) for twin in twins):
        return False  # Two names are swapped.
    if elsewhere and likeness.is_telling(r):
        return True
    earlier = any(x.key == r.key and pairs.agree(x, port) for x in pairs.r.passing)
    return earlier or _is_vouched_for(pairs, r, port)


def _is_vouched_for(pairs: Pairs, r: Entry, port: Entry) -> bool:
    """By what is rightly made from it. Whole numbers, such as classes, would hide a small error."""
    made_of_it = [x.result for x in pairs.made_from(port.key) if not x.result.role.calls <= _PICKS]
    return any(not likeness.is_whole(x) or not likeness.is_near(r, port) for x in made_of_it)


def add_unchosen_text(pairs: Pairs) -> None:
    """The port shows a text that R's script holds too, and chose not to show."""
    outline = pairs.r.run.outline
    guarded = (site.facts.texts for site in outline.sites if site.condition and not site.name)
    unchosen = {tidy(text) for text in outline.chosen.union(*guarded)}
    chosen = [x for x in pairs.port.shown if x.kind == "fixed" and x.role.origin == Origin.COMPUTED]
    suspects = [
        (x, text) for x in chosen if pairs.is_free(x) for text in unchosen & {*x.value.data}
    ]
    texts = (x.value.data for x in pairs.r.observed if x.value.kind == "character" and suspects)
    said = tidy(" ".join(str(text) for some in texts for text in some))
    for port, text in suspects:
        if text not in said:
            pairs.add(pairs.r.unsaid(text), port)
