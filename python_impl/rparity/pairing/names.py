"""Pairs that a name or a label decides, whatever the values are."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from rparity.errors import RparityError
from rparity.ledger.entry import Entry, Origin
from rparity.pairing import likeness
from rparity.pairing.likeness import plain
from rparity.pairing.pairs import Pairs


def pair_whole(pairs: Pairs, r: Entry, port: Entry) -> None:
    """Pair these two, because the user said so. Models are paired field by field."""
    pairs.told.add(r)
    if not (
        r.view and (r.is_model or port.view) and not (pairs.in_one_language and not r.is_shown)
    ):
        if pairs.tried(r, port) is None:
            reason = (
                r.value.opaque_reason
                or port.value.opaque_reason
                or "a value that has no counterpart"
            )
            raise RparityError(
                f"Cannot compare {r.name} with {port.name}: one of them holds {reason}. "
                "Keep it as numbers, text or a table."
            )
        return pairs.add(r, port)
    theirs = {x.key: x for x in port.view_fields} or {r.forms[0][0].key: port}
    pairs.split({r: r.forms[0]})
    for field in r.view_fields:
        if field.key in theirs:
            pairs.told.add(field)
            pairs.add(field, theirs[field.key])
    return None


def namesakes(pairs: Pairs, r: Entry) -> list[Entry]:
    """The port's variables and fields of this name, the most visible first."""

    def rank(port: Entry) -> tuple[bool, ...]:
        holders = [plain(x.parent.key) if x.parent else None for x in (r, port)]
        return (
            port.scope == "local",
            holders[0] != holders[1],
            port.scope == "earlier",
            port.key != r.key,
        )

    named = pairs.held.named.get(plain(r.key), ()) if r.key else ()
    # R may have both `N` and `n`.
    return sorted((x for x in named if x.key == r.key or x.key not in pairs.r.run.exact), key=rank)


def namesake(pairs: Pairs, r: Entry) -> Entry | None:
    """Of those, the one that means the same. Another kind of draw shows another algorithm."""
    named = [
        x
        for x in namesakes(pairs, r)
        if not x.role.temporary
        or r.role.temporary
        or len(r.value) > 1
        or x.role.index == r.role.index
    ]
    if named and named[0].role.draws != r.role.draws and not pairs.agree(r, named[0]):
        return next((x for x in named if x.role.draws == r.role.draws), None)
    return named[0] if named and named[0].scope != "earlier" else None


def by_name(pairs: Pairs) -> None:
    files = {x.key.rpartition("/")[2].casefold(): x for x in pairs.port.written}
    for r in pairs.open():
        if r.kind == "written":
            port = files.get(r.key.rpartition("/")[2].casefold())
        elif r.kind == "held" and not (r.is_model or r.view) and not _has_positions(r):
            port = namesake(pairs, r)
            port = port if port and _is_meant(pairs, r, port) else None
        else:
            continue
        if port:
            pairs.add(r, port)
    _by_label(pairs)


def _has_positions(r: Entry) -> bool:
    return r.value.kind == "list" and any(part.role.index for part in r.parts)


def _is_meant(pairs: Pairs, r: Entry, port: Entry) -> bool:
    """A port may well leave its table as it read it, and a column may share a name by chance."""
    if pairs.agree(r, port):
        return True
    is_record = r.value.kind == "list" and len(r.value.shape) == 1
    return (
        likeness.fits(r, port)
        and port.role.origin != Origin.INPUT
        and not (port.parent or is_record)
    )


def _by_label(pairs: Pairs) -> None:
    """A label that each side puts on one value alone. It may be the other side's variable."""
    shown = [x for x in pairs.wanted if x.kind == "shown" and x not in pairs.made]
    ours = _unique(shown, lambda x: {plain(x.label), plain(x.key)})
    theirs = _unique((x for x in pairs.port.shown if x.kind == "shown"), lambda x: {plain(x.label)})
    for label, port in theirs.items():
        r = ours.get(label)
        if r is None or r in pairs.made or r.is_model or r.view:
            continue
        if pairs.agree(r, port):
            pairs.add(r, port)
        elif (
            likeness.sort_of(r) == likeness.sort_of(port)
            and r.value.is_number
            and not _is_counter(pairs, r, port)
        ):
            shares = any(
                x is not port and x.times[0].text == port.times[0].text != ""
                for x in pairs.equals(r, pairs.shown)
                if x.times
            )
            if not shares:
                pairs.add(r, port)


def _is_counter(pairs: Pairs, r: Entry, port: Entry) -> bool:
    """Rounds that a port numbers from 0."""
    left, right = likeness.numbers(r.value), likeness.numbers(port.value)
    return not pairs.is_result(r) and len(left) > 1 and bool((left - 1 == right).all())


def _unique(entries: Iterable[Entry], keys: Callable[[Entry], set[str]]) -> dict[str, Entry]:
    found = defaultdict(list)
    for entry in entries:
        for key in keys(entry) - {""}:
            found[key].append(entry)
    return {key: entries[0] for key, entries in found.items() if len(entries) == 1}


def beside_results(pairs: Pairs) -> list[Entry]:
    """Compare what models have beyond their results. Gives the fields that the port lacks."""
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


def add_namesakes(pairs: Pairs) -> None:
    """R's other variables can add a difference, unless the port's name is for something else."""
    named = {
        x.root.key
        for x, pair in pairs.made.items()
        if pair.verdict == "differs"
        or pair.partner.root.key == x.root.key != ""
        and not pair.partner.is_shown
    }
    for r in pairs.r.variables if pairs.book.others else ():
        if (
            r.scope != "final"
            or r.key in named
            or r in pairs.made
            or r.role.temporary
            or r.role.timed
        ):
            continue
        port = namesake(pairs, r)
        if port is None or port.role.temporary or likeness.sort_of(r) != likeness.sort_of(port):
            continue
        if pairs.agree(r, port) or not _is_reused(pairs, r, port):
            pairs.add(r, port)
    for r in (x for x in pairs.book.others if x.scope == "earlier"):
        # Where each file holds several algorithms under the same names.
        alike = (
            x
            for x in namesakes(pairs, r)
            if x.scope == "earlier" and x.role.end and x.role.draws == r.role.draws
        )
        if port := next((x for x in alike if pairs.is_free(x)), None):
            pairs.add(r, port)
    if not pairs.book.unchosen:
        _add_unchosen_text(pairs)


def _is_reused(pairs: Pairs, r: Entry, port: Entry) -> bool:
    origins = {r.role.origin, port.role.origin}
    is_typed = r.role.origin <= Origin.MADE and not any(x.key == r.key for x in pairs.r.shown)
    if (
        Origin.INPUT in origins
        or is_typed
        or port.parent
        or r.is_model
        or r.value.kind in ("list", "character")
        and len(r.value.shape) == 1
    ):
        return True
    if r.value.is_number and likeness.is_whole(r) and _differs_by_one(r, port) and not r.role.built:
        return not port.role.end
    for other in (*pairs.equals(r, pairs.shown), *pairs.equals(r, pairs.held)):
        # Under the name of another of R's variables, it shows a swap.
        twin = pairs.r.variable(other.key) if other.key in pairs.r.run.exact else None
        if likeness.is_telling(r) and (
            twin is None or twin.key == r.key or pairs.agree(twin, other)
        ):
            return True
        if twin and twin.key != r.key and pairs.agree(twin, port):
            return False
    if any(x.key == r.key and pairs.agree(x, port) for x in pairs.r.passing):
        return True
    # What is rightly made from it vouches for it, unless that would hide a small error.
    fed = [
        x
        for x in pairs.made.values()
        if x.verdict != "differs" and port.key in pairs.sources(x.partner)
    ]
    return any(not likeness.is_whole(x.result) for x in fed) or (
        bool(fed) and not likeness.is_near(r, port)
    )


def _differs_by_one(r: Entry, port: Entry) -> bool:
    left, right = likeness.numbers(r.value), likeness.numbers(port.value)
    return len(left) == len(right) and bool((left - 1 == right).all())


def _add_unchosen_text(pairs: Pairs) -> None:
    """The port shows a text that R's script holds too, and chose not to show."""
    unchosen = {" ".join(text.split()) for text in pairs.r.run.outline.chosen}
    said = " ".join(
        str(x) for y in pairs.r.observed if y.value.kind == "character" for x in y.value.data[:200]
    )
    for port in pairs.port.shown if unchosen else ():
        if port.kind == "fixed" and port.role.origin == Origin.COMPUTED and pairs.is_free(port):
            texts = [x for x in port.value.data if x in unchosen and x not in said and len(x) > 3]
            if texts:
                pairs.add(pairs.r.unsaid(texts[0]), port)
