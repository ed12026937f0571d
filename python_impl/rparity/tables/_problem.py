"""What stops a file from being read."""


class Problem(Exception):
    """`read_table` reports the cause and the fix. `quirks` lists the cause alone."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(f"{cause}. {fix}.")
        self.cause = cause
