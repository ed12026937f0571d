"""The facts that chance.R gathered."""

import base64
from collections import defaultdict

from rparity.runners.chance import GENERATORS, Chance, Jump, Split
from rparity.values import NULL, RValue


def read_chance(reply: RValue) -> Chance:
    facts = defaultdict(lambda: NULL, reply.fields())  # Empty parts do not travel.
    drew, drew_first, more_splits, rounding = map(bool, facts["flags"].data.tolist())
    uniform, normal = facts["kinds"].data.tolist() or GENERATORS
    return Chance(
        drew=drew,
        own_seeds=tuple(facts["own_seeds"].data.tolist()),
        sample_kind="Rounding" if rounding else "Rejection",
        generator=uniform,
        normal_generator=normal,
        seed_line=next(map(int, facts["seed_line"].data), None),
        drew_before_seeding=drew_first,
        rounding_seeds=tuple(facts["rounding"].data.tolist()),
        splits=tuple(map(_split, facts["splits"].data)),
        more_splits=more_splits,
        replaced_singly=tuple(map(int, facts["singly"].data)),
        jumps=tuple(
            Jump(tuple(mark.data.tolist()), _state(after))
            for mark, after in (jump.data for jump in facts["jumps"].data)
        ),
    )


def _split(split: RValue) -> Split:
    line, by, n, rows, share, held_out, after = split.data
    return Split(
        int(line.data[0]),
        str(by.data[0]),
        int(n.data[0]),
        tuple((rows.data.astype(int) - 1).tolist()),
        next(map(float, share.data), None),
        bool(held_out.data[0]),
        _state(after),
    )


def _state(seed: RValue) -> str:
    return base64.b64encode(seed.data.astype("<i4").tobytes()).decode()
