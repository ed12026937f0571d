"""R's own serialisation (version 2, native byte order), which carries values to and from R.

The layout is described in "R Internals", section "Serialization Formats". Only vectors and
their attributes travel: the worker first turns everything else into those.
"""

import struct
from functools import lru_cache

import numpy as np

from rparity.errors import InputError
from rparity.values import model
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
_OUR_OWN = (model.KEYS, model.FIGURES)
_REFUSED = {
    "set": "a Python set",
    "rational": "a Decimal or a Fraction",
    model.SPARSE: "a sparse matrix of this size",
}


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
            value = RValue(kind, data)
        elif kind == "character":
            value = RValue(kind, objects(self.strings(length)))
        else:
            packed = self.packed(length) if length >= model.PACKED_FROM else None
            value = packed or RValue(kind, objects([self.value() for _ in range(length)]))
        if flags & _HAS_ATTRIBUTES:
            value.attributes = self.attributes()
            if kind == "double" and value.inherits("integer64"):  # bit64 hides them in doubles.
                value.kind, value.data = "integer", value.data.view(np.int64)
        return value

    def packed(self, count: int) -> RValue | None:
        """The items of a list at one stroke, if all are bare vectors of one type and length."""
        if self.buffer.startswith(_END, self.at):
            return None
        flags, length = _TWO.unpack_from(self.buffer, self.at)
        kind = _KINDS[flags & 0xFF]
        if flags & _HAS_ATTRIBUTES or not length or kind == "list":
            return None
        header = bytes(self.buffer[self.at : self.at + 8])
        if kind == "character":
            texts = self.strings(count, header) if length == 1 else []
            return model.Packed.of(RValue(kind, objects(texts)), count) if texts else None
        step = 8 + length * np.dtype(DTYPES[kind]).itemsize
        if self.at + count * step > len(self.buffer):
            return None
        rows = np.frombuffer(self.buffer, np.uint8, count * step, self.at).reshape(count, step)
        if (rows[:, :8] != rows[0, :8]).any():
            return None
        self.at += count * step
        return model.Packed.of(RValue(kind, rows[:, 8:].ravel().view(DTYPES[kind])), count)

    def strings(self, count: int, header: bytes = b"") -> list[str | None]:
        """If each must follow a header and one does not, nothing is read."""
        buffer, at, skip = self.buffer, self.at, len(header)
        found: list[str | None] = []
        for _ in range(count):
            if skip and not buffer.startswith(header, at):
                return []
            flags, length = _TWO.unpack_from(buffer, at + skip)
            at += skip + 8
            if length < 0:
                found.append(None)
                continue
            encoding = "latin-1" if flags & _LATIN1 else "utf-8"
            found.append(buffer[at : at + length].decode(encoding, "surrogateescape"))
            at += length
        self.at = at
        return found

    def attributes(self) -> dict[str, RValue]:
        found = {}
        while self.buffer[self.at : self.at + 4] != _END:
            _, tag = _TWO.unpack_from(self.buffer, self.at)
            self.at += 8
            if tag & 0xFF == _REFERENCE:
                name = self.symbols[(tag >> 8) - 1]
            else:
                name = str(self.strings(1)[0])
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
    if value.attributes or value.marks:
        value = _for_r(value)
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


def _for_r(value: RValue) -> RValue:
    refused = [_REFUSED[x] for x in (*value.marks, *(value.texts("class") or ())) if x in _REFUSED]
    if reason := value.opaque_reason or next(iter(refused), None):
        raise InputError(f"R cannot take {reason}. Pass numbers, text or tables.")
    if digits := value.texts(model.DIGITS):
        raise _no_such_number(next(filter(None, digits), ""))
    attributes = {name: x for name, x in value.attributes.items() if name not in _OUR_OWN}
    if value.kind == "integer" and value.inherits("integer64"):
        return RValue("double", value.data.view(np.float64), attributes)
    return RValue(value.kind, value.data, attributes)


def _no_such_number(number: object) -> InputError:
    return InputError(f"R has no number that equals {number}. Pass it as text or a float.")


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
            raise _no_such_number(number)
    return RValue("double", np.where(missing, NA_REAL, value.data), value.attributes)
