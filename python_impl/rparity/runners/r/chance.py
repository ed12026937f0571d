"""The facts that chance.R gathered."""

import base64

from rparity.runners.chance import GENERATORS, Chance, Jump, Split
from rparity.values import RValue


def read_chance(reply: RValue) -> Chance:
    facts = reply.fields()
    used = [kinds.data.tolist() for kinds in facts["kinds"].data]
    uniform, normal = (
        next((x[place] for x in used if x[place] != default), default)
        for place, default in enumerate(GENERATORS)
    )
    return Chance(
        drew=bool(facts["drew"].data[0]),
        own_seeds=tuple(facts["own_seeds"].data.tolist()),
        sample_kind=str(facts["sample_kind"].data[0]),
        generator=uniform,
        normal_generator=normal,
        seed_line=next(map(int, facts["seed_line"].data), None),
        drew_before_seeding=bool(facts["drew_first"].data[0]),
        rounding_seeds=tuple(facts["rounding"].data.nonzero()[0].tolist()),
        splits=tuple(map(_split, facts["splits"].data)),
        all_splits=bool(facts["room"].data[0] > 0),
        replaced_singly=tuple(map(int, facts["singly"].data)),
        jumps=tuple(
            Jump(tuple(mark.data.tolist()), _state(after))
            for mark, after in (jump.data for jump in facts["jumps"].data)
        ),
    )


def _split(split: RValue) -> Split:
    line, by, n, rows, share, after = split.data
    return Split(
        int(line.data[0]),
        str(by.data[0]),
        int(n.data[0]),
        tuple((rows.data.astype(int) - 1).tolist()),
        next(map(float, share.data), None),
        _state(after),
    )


def _state(seed: RValue) -> str:
    return base64.b64encode(seed.data.astype("<i4").tobytes()).decode()
