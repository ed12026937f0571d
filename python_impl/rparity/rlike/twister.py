"""The Mersenne Twister (Matsumoto and Nishimura, 1998), seeded and scaled as in R.

A stream is `.Random.seed` without its first code: the number of words used, then the 624 words.
"""

import numpy as np
from numpy.typing import NDArray

from rparity.rlike.jit import inlined, kernel

Stream = NDArray[np.uint32]

WORDS = 624
_MIDDLE = 397
_WARM_UP_STEPS = 50
_INSTEAD_OF_ZERO = 0.5 * 2.328306437080797e-10


def seeded_stream(seed: int) -> Stream:
    """The stream after `set.seed(seed)`, which fills it from a congruential generator."""
    values = []
    for _ in range(_WARM_UP_STEPS + 1 + WORDS):
        seed = (69069 * seed + 1) % 2**32
        values.append(seed)
    return np.array([WORDS, *values[-WORDS:]], dtype=np.uint32)


@inlined
def _twist(word: int, following: int, middle: int) -> int:
    joined = (word & 0x80000000) | (following & 0x7FFFFFFF)
    return middle ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)


@kernel
def _refill(stream: Stream) -> None:
    # Split where the indexes wrap around, so that the loops vectorise.
    for i in range(1, WORDS - _MIDDLE + 1):
        stream[i] = _twist(stream[i], stream[i + 1], stream[i + _MIDDLE])
    for i in range(WORDS - _MIDDLE + 1, WORDS):
        stream[i] = _twist(stream[i], stream[i + 1], stream[i + _MIDDLE - WORDS])
    stream[WORDS] = _twist(stream[WORDS], stream[1], stream[_MIDDLE])


@inlined
def next_word(stream: Stream) -> int:
    """The next 32 random bits."""
    # Read once: whatever another thread writes meanwhile, the index below stays in bounds.
    used = np.int64(stream[0])
    if used >= WORDS:
        _refill(stream)
        used = np.int64(0)
    stream[0] = used + 1
    word: int = stream[used + 1]
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    return word ^ (word >> 18)


@inlined
def unif_rand(stream: Stream) -> float:
    """`runif(1)`: strictly between 0 and 1."""
    word = next_word(stream)
    return word * 2.0**-32 if word else _INSTEAD_OF_ZERO
