"""Reading and writing R's `.Random.seed`, as `?.Random.seed` describes it."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rparity.rlike.arguments import doubles, refuse
from rparity.rlike.twister import WORDS, Stream

SampleKind = Literal["Rejection", "Rounding"]

# The first code's digits name the sampler, the normal kind (4: Inversion) and the generator (3).
KIND_CODES: dict[SampleKind, int] = {"Rejection": 10403, "Rounding": 403}
_KINDS = {code: kind for kind, code in KIND_CODES.items()}


def encode(stream: Stream, sample_kind: SampleKind) -> NDArray[np.int32]:
    return np.insert(stream.view(np.int32), 0, KIND_CODES[sample_kind])


def decode(random_seed: ArrayLike) -> tuple[Stream, SampleKind]:
    # The word 0x80000000 is R's integer NA, so it may arrive as a missing value.
    values = doubles("random_seed", random_seed)
    values = np.where(np.isnan(values), -(2.0**31), values)
    if fix := _fault(values):
        raise refuse("random_seed", random_seed, fix)
    return values[1:].astype(np.int64).astype(np.uint32), _KINDS[int(values[0])]


def _fault(values: NDArray[np.float64]) -> str | None:
    whole = (values == np.floor(values)) & (values >= -(2**31)) & (values < 2**32)
    if not len(values) or not whole.all():
        return "pass the 32-bit integers of R's .Random.seed"
    code = int(values[0])
    if code % 100 != 3:
        return f'code {code} is another generator; in R, call RNGkind("Mersenne-Twister")'
    if code // 100 % 100 != 4:
        return f'code {code} is another normal kind; in R, call RNGkind(normal.kind = "Inversion")'
    if code not in _KINDS:
        return f'code {code} is another sampler; in R, call RNGkind(sample.kind = "Rejection")'
    if len(values) != WORDS + 2:
        return f"it has {len(values)} integers; pass all {WORDS + 2} of R's .Random.seed"
    # Only the top bit of the first word ever reaches the next block.
    if not 1 <= values[1] <= WORDS or not (values[3:].any() or int(values[2]) >> 31):
        return "R never writes this state; copy .Random.seed again"
    return None
