"""R's own serialisation (version 2, native byte order), which carries values to and from R.

The layout is described in "R Internals", section "Serialization Formats". Only vectors and
their attributes travel: the worker first turns everything else into those.
"""

import struct
from functools import lru_cache

import numpy as np

from rparity.errors import InputError
from rparity.values.model import DTYPES, NA_INTEGER, NA_REAL, NULL, RValue, fits_integer, objects

_KINDS = {10: "logical", 13: "integer", 14: "double", 15: "complex", 16: "character"}
_KINDS |= {19: "list", 24: "raw"}
_CODES = {kind: code for code, kind in _KINDS.items()}
_SYMBOL, _PAIR, _STRING, _NULL, _REFERENCE = 1, 2, 9, 254, 255
_IS_OBJECT, _HAS_ATTRIBUTES, _HAS_TAG = 1 << 8, 1 << 9, 1 << 10
_LATIN1, _UTF8 = 1 << 14, 1 << 15
_HEADER = b"B\n" + struct.pack("=3i", 2, 0x040200, 0x020300)
_ONE, _TWO = struct.Struct("=i"), struct.Struct("=2i")
_END = _ONE.pack(_NULL)


class _Reader:
    def __init__(self, buffer: bytes | bytearray) -> None:
        self.buffer = buffer
        self.at = len(_HEADER)
        self.symbols: list[str] = []

    def value(self) -> RValue:
        buffer, at = self.buffer, self.at
        if buffer.startswith(_END, at):
            self.at += 4
            return NULL
        flags, length = _TWO.unpack_from(buffer, at)
        self.at += 8
        kind = _KINDS[flags & 0xFF]
        if kind in DTYPES:
            data = np.frombuffer(buffer, DTYPES[kind], length, at + 8)
            self.at += data.nbytes
        else:
            item = self.value if kind == "list" else self.string
            data = objects([item() for _ in range(length)])
        return RValue(kind, data, self.attributes() if flags & _HAS_ATTRIBUTES else {})

    def string(self) -> str | None:
        flags, length = _TWO.unpack_from(self.buffer, self.at)
        self.at += 8
        if length < 0:
            return None
        self.at += length
        encoding = "latin-1" if flags & _LATIN1 else "utf-8"
        return self.buffer[self.at - length : self.at].decode(encoding, "surrogateescape")

    def attributes(self) -> dict[str, RValue]:
        found = {}
        while self.buffer[self.at : self.at + 4] != _END:
            _, tag = _TWO.unpack_from(self.buffer, self.at)
            self.at += 8
            if tag & 0xFF == _REFERENCE:
                name = self.symbols[(tag >> 8) - 1]
            else:
                name = str(self.string())
                self.symbols.append(name)
            found[name] = self.value()
        self.at += 4
        return found


def decode(buffer: bytes | bytearray) -> RValue:
    return _Reader(buffer).value()


def encode(value: RValue) -> bytes:
    parts = [_HEADER]
    _write(value, parts)
    return b"".join(parts)


def _write(value: RValue, parts: list[bytes]) -> None:
    if value.kind == "NULL":
        parts.append(_END)
        return
    if value.attributes and value.opaque_reason:
        raise InputError(f"R cannot take {value.opaque_reason}. Pass numbers, text or tables.")
    if value.data.dtype == np.int64:
        value = _narrowed(value)
    flags = _CODES[value.kind]
    flags |= _HAS_ATTRIBUTES * bool(value.attributes) | _IS_OBJECT * ("class" in value.attributes)
    parts.append(_TWO.pack(flags, len(value.data)))
    if value.kind == "list":
        for item in value.data:
            _write(item, parts)
    elif value.kind == "character":
        parts.extend(map(_string, value.data))
    else:
        parts.append(value.data.tobytes())
    if value.attributes:
        for name, attribute in value.attributes.items():
            parts += (_TWO.pack(_PAIR | _HAS_TAG, _SYMBOL), _string(name))
            _write(attribute, parts)
        parts.append(_END)


@lru_cache(1024)  # Mostly names, which repeat.
def _string(text: str | None) -> bytes:
    if text is None:
        return _TWO.pack(_STRING, -1)
    if "\0" in text:
        raise InputError(f"R's strings cannot hold the NUL character in {text!r}. Remove it.")
    try:
        raw = text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        raise InputError(f"R cannot take the broken Unicode in {text!r}. Remove it.") from None
    return _TWO.pack(_STRING | _UTF8, len(raw)) + raw


def _narrowed(value: RValue) -> RValue:
    """R has no 64-bit integers: as `read.csv` does, use doubles where 32 bits are too few."""
    missing = value.missing()
    present = value.data[~missing]
    if fits_integer(present):
        narrow = np.where(missing, NA_INTEGER, value.data).astype(np.int32)
        return RValue("integer", narrow, value.attributes)
    for number in present[np.abs(present) > 2**53].tolist():
        if float(number) != number:
            raise InputError(f"R has no number that equals {number}. Pass it as text or a float.")
    return RValue("double", np.where(missing, NA_REAL, value.data), value.attributes)
