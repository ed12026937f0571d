"""Stand-ins for plots, notebook tools and progress bars."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Integral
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

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def _refuse(self, *args: object, **keywords: object) -> NoReturn:
        raise TypeError("this needs a value from a plot or an image that could not be made")

    __bool__ = __array__ = __eq__ = _refuse

    def __iter__(self) -> Iterator[Any]:
        self._refuse()


class Uploads(Mapping[str, bytes]):
    """What Colab's `files.upload()` returns: the user's data, under whatever name is asked for."""

    def __init__(self, names: Iterable[str], read: Callable[[str], bytes]) -> None:
        self._names = list(names)
        self._read = read

    def __getitem__(self, name: str) -> bytes:
        return self._read(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


class ColabFiles(Inert):
    def __init__(self, uploads: Uploads) -> None:
        vars(self)["upload"] = lambda *_, **__: uploads


class Progress(Inert):
    """tqdm and trange, where they are not installed."""

    def __init__(self, items: Iterable[Any] = ()) -> None:
        vars(self)["_items"] = items

    def __call__(self, iterable: Any = (), *args: Any, **keywords: object) -> Self:
        return type(self)(range(iterable, *args) if isinstance(iterable, Integral) else iterable)

    def __iter__(self) -> Iterator[Any]:
        yield from vars(self)["_items"]
