"""R's results, stored beside the tests so that they can run without R."""

from rparity.recordings.generated import generated_examples

__all__ = ["generated_examples"]
