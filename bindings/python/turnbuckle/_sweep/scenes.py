"""Makes each case's scene, from a scene with places to change or from a function."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from .._scene import Scene, load
from .._scene_data import plain
from .cases import Case, detached
from .messages import refusal, suggest
from .places import check_apart, find_places, value_at, with_value


def check_keywords(place: str, function: Callable[..., Any], names: Iterable[str]) -> None:
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return
    parameters = signature.parameters.values()
    arguments = dict.fromkeys(names)
    if all(item.kind != item.VAR_KEYWORD for item in parameters):
        for name in arguments:
            if name not in signature.parameters:
                remedy = suggest(name, signature.parameters, "leave it out")
                raise refusal(place, f"there is no argument {name!r}", remedy)
    try:
        signature.bind(**arguments)
    except TypeError as error:
        raise refusal(place, str(error), "Give each argument by its name") from None


class Scenes:
    """Checks all the cases' names at once. `defaults` has a column for each parameter, with what
    stands in a case that leaves it out."""

    def __init__(self, source: Any, cases: list[Case]) -> None:
        kinds = dict.fromkeys(map(tuple, cases))
        self.defaults: Case = {name: None for kind in kinds for name in kind}
        if isinstance(source, str | os.PathLike):
            source = load(source)
        if isinstance(source, Scene):
            self._source: Scene | Callable[..., Any] = source
            self._data = plain(source.data)
            self._places = find_places(self._data, self.defaults)
            for kind in kinds:
                check_apart(self._places, kind)
            self.defaults = {name: value_at(self._data, at) for name, at in self._places.items()}
        elif callable(source):
            self._source = source
            for kind in kinds:
                check_keywords(getattr(source, "__name__", "sweep"), source, kind)
        else:
            raise refusal(
                "sweep",
                f"a {type(source).__name__} is not a scene",
                "Give a Scene, the path of one, or a function that returns one",
            )

    def check_not_overridden(self, options: Mapping[str, Any]) -> None:
        """An option replaces the key of its name under "time"."""
        if not isinstance(self._source, Scene):
            return
        for name, place in self._places.items():
            if len(place) == 2 and place[0] == "time" and options.get(str(place[1])) is not None:
                problem = f"the option {place[1]!r} would replace it in every case"
                raise refusal(name, problem, "Leave one of them out")

    def make(self, case: Case) -> tuple[Any, Path]:
        """The data, made only of what JSON has, and the folder."""
        if isinstance(self._source, Scene):
            data = self._data
            for name, value in case.items():
                data = with_value(data, self._places[name], value)
            return plain(data), self._source.folder
        scene = self._source(**detached(case))
        if not isinstance(scene, Scene):
            raise TypeError(f"the function returned a {type(scene).__name__}. Return a Scene")
        return plain(scene.data), scene.folder
