"""R's values, held without loss, and their conversion from and to ordinary Python values."""

from rparity.values.from_python import from_python
from rparity.values.model import NULL, RValue
from rparity.values.to_python import to_python

__all__ = ["NULL", "RValue", "from_python", "to_python"]
