"""Stand-ins for plots, notebook tools and progress bars."""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn, Self


class Inert:
    """Accepts any call. Whatever would turn it into a number or a decision fails."""

    def __getattr__(self, name: str) -> Self:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: object, **keywords: object) -> Self:
        return self

    def __getitem__(self, key: object) -> Self:
        return self

    def __setitem__(self, key: object, value: object) -> None:
        pass

    def __setattr__(self, name: str, value: object) -> None:
        pass

    def _refuse(self, *args: object, **keywords: object) -> NoReturn:
        raise TypeError("this needs a value from a plot or an image that could not be made")

    __iter__ = __bool__ = __array__ = _refuse


class Uploads(dict[str, bytes]):
    """What Colab's `files.upload()` returns: the user's data, under whatever name is asked for."""

    def __init__(self, names: Iterable[str], read: Callable[[str], bytes]) -> None:
        super().__init__(dict.fromkeys(names, b""))
        self._read = read

    def __getitem__(self, name: str) -> bytes:
        return self._read(name)


class ColabFiles(Inert):
    def __init__(self, uploads: Uploads) -> None:
        vars(self)["upload"] = lambda: uploads


class Progress(Inert):
    """tqdm, where it is not installed."""

    def __call__(self, iterable: Any = None, *args: object, **keywords: object) -> Any:
        return Inert() if iterable is None else iterable
