"""Why two results differ: the earliest step that does, with its line in each script.

The values of the first runs often say enough. The scripts run again only to recover values that
they overwrote, or to trace the one loop or call in which they part.
"""

import math
from dataclasses import replace
from typing import Any

from rparity.checking.sides import Sides
from rparity.clock import within
from rparity.comparison import Comparison, Explanation, Hint, LeftOut, Place, is_noise
from rparity.diff import Match, cells
from rparity.errors import RparityError
from rparity.explain import hints
from rparity.explain.agreement import Agreement
from rparity.explain.defaults import known_defaults
from rparity.explain.draws import early_draws, first_differing_draw
from rparity.explain.loops import in_the_loop
from rparity.explain.reruns import Reruns
from rparity.explain.search import first_suspect
from rparity.explain.steps import Chain, Step, behind
from rparity.explain.tracing import Traced, Traces, place
from rparity.garbage import uncollected
from rparity.pairing.likeness import plain
from rparity.runners.options import FAMILIES, MAX_SNAPSHOT_ELEMENTS
from rparity.verdict import Pair


@uncollected()
def with_cause(comparison: Comparison, pair: Pair, sides: Sides) -> Comparison:
    search = _Search(comparison, pair, Reruns(sides))
    reason = "tracing needs live R" if comparison.runs[0].replayed else ""
    try:
        if not reason:
            with within(sides[0].options.timeout, "it"):
                search.run()
    except Exception as error:  # The verdict stands, with or without its cause.
        reason = f"tracing failed: {error if isinstance(error, RparityError) else repr(error)}"
    left_out = (*comparison.left_out, *[LeftOut("untraced", reason)] * bool(reason))
    comparison = replace(comparison, explanation=search.explanation, left_out=left_out)
    return hints.with_hints(comparison, pair, search.hints)


class _Search:
    def __init__(self, comparison: Comparison, pair: Pair, reruns: Reruns) -> None:
        self.comparison, self.pair, self.reruns = comparison, pair, reruns
        self.explanation: Explanation | None = None
        self.hints: list[Hint] = []

    def run(self) -> None:
        self._look(*map(Chain, self.comparison.runs, (self.pair.result, self.pair.partner)))
        self._recover()
        suspects = self._suspects()
        r, port, _ = self.suspect
        if r.compound or port.compound or self._draws(port) or self._lost(port):
            self._trace()
        self.hints[:0] = hints.narrow_type(self.agreement.port, suspects[1])
        if not is_noise(self.pair):
            self._try_defaults(*suspects)

    def _look(self, r: Chain, port: Chain) -> None:
        self.agreement = Agreement(r, port, self.pair, self.comparison.variables)
        self.suspect = first_suspect(self.agreement)
        self.explanation, self.hints = self._described()

    def _suspects(self) -> tuple[list[Step], list[Step]]:
        r, port = self.agreement.r.last, self.agreement.port.last
        return behind(r, self.agreement.is_suspect), behind(port, self.agreement.is_suspect)

    def _lost(self, step: Step) -> list[Step]:
        """The steps just before it whose values were overwritten."""
        return behind(step, lambda x: x.value is None)[:-1]

    def _draws(self, step: Step) -> bool:
        run = self.comparison.runs[1]
        drawn = run.outline.draws(step.site.calls) or self.suspect.r.site.calls & {*FAMILIES}
        return bool(drawn) and run.chance.routed and not step.is_model

    def _recover(self) -> None:
        """Run again, keeping each value that a statement changes on the way to the result."""
        r, port, part = self.suspect
        if (r.compound and port.compound) or part == "fit":
            return
        if any(not x.site.scope for step in (r, port) for x in self._lost(step)):
            chains = self.agreement.r, self.agreement.port
            runs = self.reruns.both(*map(_to_keep, chains))
            # The verdict knows the values of the first runs by their identity.
            kept = (
                replace(x.run, observations=y.observations)
                for x, y in zip(chains, runs, strict=True)
            )
            self._look(*map(Chain, kept, (x.entry for x in chains)))

    def _trace(self) -> None:
        chains, (r, port, _) = (self.agreement.r, self.agreement.port), self.suspect
        keyed = [x for x in self.comparison.variables if x.result.key and x.partner.key]
        aliases = {x.partner.key: plain(x.result.key) for x in keyed}
        sides = Traced(chains[0], r, {}), Traced(chains[1], port, aliases)
        traces = Traces(*sides, self.reruns)

        def look(*, before_loop: bool) -> None:
            self._look(
                *(
                    Chain(x.run, x.entry, side.snapshots(before_loop=before_loop), side.since)
                    for x, side in zip(chains, sides, strict=True)
                )
            )

        look(before_loop=traces.looped)
        if traces.looped and not self._precedes_loop(traces):
            if found := in_the_loop(traces, self.pair):
                self.explanation, self.hints = found, []
            else:
                traces.to_the_end()
                look(before_loop=False)
        self._add_draw(traces)

    def _precedes_loop(self, traces: Traces) -> bool:
        r, port, _ = self.suspect
        early = {x for x, _ in traces.python.snapshots(before_loop=True)}
        same = plain(r.site.name) == plain(port.site.name)
        return same and any((x.line, x.name) == (port.site.line, port.site.name) for x in early)

    def _add_draw(self, traces: Traces) -> None:
        draw, found = first_differing_draw(traces.r, traces.python), self.explanation
        if draw and found:
            self.hints += early_draws(traces)
            if (draw.iteration or 0, draw.r.line) <= (found.iteration or 0, found.r.line):
                found = self.explanation = Explanation(draw.iteration, draw.r, draw.python)
            found.draw = draw

    def _try_defaults(self, r: list[Step], port: list[Step]) -> None:
        """A rerun that mends the result shows where the fault is, better than any search."""
        found = known_defaults(r, port, self.comparison, self.pair, self.reruns)
        self.hints += found
        lines = found[0].lines if found and found[0].kind == "default" else ()
        if self.explanation and lines and self.explanation.python.line not in lines:
            step = next(x for x in port if any(y.line == lines[0] for y in x.code))
            site = next(x for x in step.code if x.line == lines[0])
            here = place(site._replace(name=site.name or step.site.name), "")
            self.explanation = Explanation(
                None, self.explanation.r, here, part=self.explanation.part
            )

    def _described(self) -> tuple[Explanation, list[Hint]]:
        r, port, part = self.suspect
        chains = self.agreement.r, self.agreement.port
        found = self.agreement.compared(r, port) if part != "training data" else None
        whole = r.value is not None and r.value is self.pair.result.root.value
        is_result = part == "value" and (
            r is chains[0].last or whole or not (found and found.difference)
        )
        match = self.pair.match if is_result else found
        places = [_placed(step, match, side) for side, step in enumerate((r, port))]
        if is_result:
            entries = (self.pair.result, self.pair.partner)
            places = [
                x._replace(name=entry.name) if entry.root.value is step.value else x
                for x, entry, step in zip(places, entries, (r, port), strict=True)
            ]
        more = [*hints.misread(chains[0], r, port)]
        if found and not is_result:
            more += hints.in_values(found, chains[0].run, r.site.name)
        return Explanation(None, places[0], places[1], part=part), more


def _to_keep(chain: Chain) -> dict[str, Any]:
    """Each overwritten value behind the result, latest first, for as long as there is room."""
    needed = set(behind(chain.last, lambda step: True))
    keep, room = [], MAX_SNAPSHOT_ELEMENTS
    for steps in chain.named.values():
        size = math.prod(steps[-1].shape)
        for step, later in zip(steps[-2::-1], steps[::-1], strict=False):
            if step in needed and step.value is None and not step.site.scope and size <= room:
                keep.append((later.statement, step.site.name))
                room -= size
    return {"keep": tuple(keep)}


def _placed(step: Step, match: Match | None, side: int) -> Place:
    site = step.site
    returns = [x for x in step.code if x.kind == "return" and x.function in site.calls and x.calls]
    if len(returns) == 1 and len(site.calls - {"print", "cat", "c"}) == 1:
        site = returns[0]._replace(name=site.name)  # All the work is done there.
    difference = match and match.difference
    if not difference:
        return place(site, "" if step.value is None or step.is_model else cells.summary(step.value))
    value = str((difference.r, difference.python)[side])
    if difference.vectors and difference.what != "shape":
        value = cells.text(difference.vectors[side], difference.position - 1)
    return place(site, value)._replace(path=difference.path)
