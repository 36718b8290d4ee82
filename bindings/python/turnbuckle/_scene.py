"""A scene as data, and the commands that take one."""

import copy
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from turnbuckle import _core
from turnbuckle._errors import ArgumentTypeError, FileFormatError, UnsupportedError
from turnbuckle._replay import Replay
from turnbuckle._requests import (
    Backend,
    Device,
    Precision,
    Request,
    Scheme,
    StrPath,
    options,
    path_bytes,
    python_terms,
)
from turnbuckle._results import Modes, Results, results_of
from turnbuckle._scene_data import plain, to_json, to_readable_json, with_paths_moved
from turnbuckle._scene_parts import SceneParts
from turnbuckle._simulation import Simulation, controlled_run


class Source(NamedTuple):
    """A file as it was loaded."""

    name: bytes
    text: bytes
    as_json: str


class Scene(SceneParts):
    """`data` is a dict in the scene file's format, whose relative paths start at `folder`.

    It is checked when it is used. By default it is empty, and has 1 s in steps of 1 ms.
    """

    def __init__(self, data: Mapping[str, Any] | None = None, *, folder: StrPath = ".") -> None:
        if data is None:
            data = {"version": 1, "time": {"step": 0.001, "end": 1}}
        if not isinstance(data, Mapping):
            raise ArgumentTypeError(
                "data",
                f"its type is {type(data).__name__}",
                "Give a dict, or use load() for a file",
            )
        self.data = plain(data)
        self.folder = Path(os.fsdecode(path_bytes("folder", folder))).absolute()
        self._source: Source | None = None

    def copy(self) -> Self:
        return copy.deepcopy(self)

    def save(self, path: StrPath) -> None:
        """Writes a scene file, with the relative paths changed to lead from its folder."""
        name = path_bytes("path", path)
        data = plain(self.data)
        if (folder := Path(path).parent).resolve() != Path(self.folder).resolve():
            data = with_paths_moved(data, Path(self.folder), folder)
        if self._source and self._source.as_json == to_json(data):
            text = self._source.text  # With its comments.
        else:
            text = (to_readable_json(data) + "\n").encode(errors="backslashreplace")
        _core.scenes.write_file(name, text)

    def check(self) -> None:
        """Reads the scene and the files that it names, and raises or warns as a run would."""
        request = self._request()
        with python_terms(request):
            _core.scenes.check(request)

    def run(
        self,
        *,
        out: StrPath | None = None,
        step: float | None = None,
        end: float | None = None,
        scheme: Scheme | None = None,
        step_error: float | None = None,
        backend: Backend = "auto",
        device: Device = "cpu",
        precision: Precision = "double",
        threads: int = 1,
        record: bool = True,
        control: Callable[[Simulation], object] | None = None,
    ) -> Results:
        """Runs to the end, as `turnbuckle run` does. Files are left only in a folder `out`.

        Without `record` the results cannot be shown. `control` is called before each step, to read
        the simulation, and set its inputs and tools. A NumericalError has the `results` so far.
        """
        request = self._request(
            out=out,
            step=step,
            end=end,
            scheme=scheme,
            step_error=step_error,
            backend=backend,
            device=device,
            precision=precision,
            threads=threads,
        )
        command = _core.scenes.run if control is None else controlled_run(control)
        return results_of(command, request, record)

    def show(self, *, height: int = 560, max_size: float = 8) -> Replay:
        """The scene at time 0."""
        return self.run(end=0).show(height=height, max_size=max_size)

    def statics(
        self,
        *,
        out: StrPath | None = None,
        backend: Backend = "auto",
        device: Device = "cpu",
        precision: Precision = "double",
        threads: int = 1,
    ) -> Results:
        """One row, of where the scene comes to rest."""
        request = self._request(
            out=out, backend=backend, device=device, precision=precision, threads=threads
        )
        return results_of(_core.scenes.statics, request, record=True)

    def modes(
        self,
        count: int | None = None,
        *,
        deformable: str | None = None,
        out: StrPath | None = None,
        threads: int = 1,
    ) -> Modes:
        """The lowest modes: by default all of a mechanism's, or 10 of a solid's.

        A folder `out` gets the matrices, as from `turnbuckle modes`.
        """
        request = self._request(count=count, deformable=deformable, out=out, threads=threads)
        with python_terms(request):
            coordinates, shapes, report = _core.scenes.modes(request)
        summary = json.loads(report)
        frequencies = np.array(summary["frequencies_hz"], dtype=float)
        return Modes(
            frequencies_hz=frequencies,
            shapes=shapes[: len(frequencies)].T,
            coordinates=tuple(coordinates),
            summary=summary,
        )

    def reduce(
        self,
        model: StrPath,
        *,
        linear_modes: int,
        size: int | None = None,
        deformable: str | None = None,
        derivatives: bool = True,
        cubature: bool = True,
        cubature_tolerance: float = 0.02,
        threads: int = 1,
    ) -> dict[str, Any]:
        """Writes a solid's reduced model, and returns the summary of `turnbuckle reduce`.

        `model` is the files' prefix. It starts at the scene's folder, as that of a deformable does.
        """
        request = self._request(
            linear_modes=linear_modes,
            size=size,
            deformable=deformable,
            cubature_tolerance=cubature_tolerance,
            threads=threads,
        )
        request["out"] = os.path.join(request["folder"], path_bytes("model", model))
        request |= {"no_derivatives": not derivatives, "no_cubature": not cubature}
        with python_terms(request):
            summary: dict[str, Any] = json.loads(_core.scenes.reduce(request))
        return summary

    def __repr__(self) -> str:
        counts = [f"{key}: {len(own)}" for key, own in self.data.items() if is_of_parts(own)]
        return f"<Scene {', '.join([f'in {self.folder}', *counts])}>"

    def _request(self, **given: Any) -> Request:
        request = options(folder=self.folder, **given)
        text = to_json(self.data)
        if self._source and self._source.as_json == text:
            return request | {"name": self._source.name, "text": self._source.text}
        return request | {"text": text.encode()}


def is_of_parts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def load(path: StrPath) -> Scene:
    """Reads a scene file. While its data are unchanged, errors name the file and the line."""
    name = path_bytes("path", path)
    if Path(path).suffix.lower() == ".urdf":
        raise UnsupportedError(os.fspath(path), "it is a robot", "Use Scene.add_robot()")
    text, as_json = _core.scenes.read_file(name)
    data = json.loads(as_json)
    if not isinstance(data, dict):
        raise FileFormatError(os.fspath(path), "it is not a scene", "Give keys and values in { }")
    scene = Scene(data, folder=Path(path).parent)
    scene._source = Source(name, text, to_json(scene.data))
    return scene
