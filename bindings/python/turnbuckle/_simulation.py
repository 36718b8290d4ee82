"""A scene that is stepped and controlled from Python."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from turnbuckle import _core, readings
from turnbuckle._errors import ArgumentError, ArgumentTypeError, Error, UnsupportedError
from turnbuckle._requests import (
    Backend,
    Device,
    Precision,
    Request,
    Scheme,
    python_terms,
    real,
    reword,
    whole,
    word,
)
from turnbuckle._results import Floats, Rows, place_of, places_of

if TYPE_CHECKING:
    from turnbuckle._scene import Scene

Kind: TypeAlias = Literal["body", "joint", "force", "constraint", "input", "deformable", "tool"]


class Simulation:
    """Steps any scene, of which it keeps a copy. The scene's `end` plays no part.

    A part is given by its name or its number. Every array is the caller's own. Threads take turns.
    """

    def __init__(
        self,
        scene: "Scene",
        *,
        step: float | None = None,
        scheme: Scheme | None = None,
        step_error: float | None = None,
        backend: Backend = "auto",
        device: Device = "cpu",
        precision: Precision = "double",
        threads: int = 1,
    ) -> None:
        if not hasattr(scene, "_request"):
            raise ArgumentTypeError(
                "scene",
                f"its type is {type(scene).__name__}",
                "Give a Scene, such as load() returns",
            )
        request = scene._request(
            step=step,
            scheme=scheme,
            step_error=step_error,
            backend=backend,
            device=device,
            precision=precision,
            threads=threads,
        )
        self._start(request)
        with python_terms(request):
            self._own.check_start()

    @property
    def time(self) -> float:
        with self._lock:
            return self._own.time()

    def names(self, kind: Kind) -> tuple[str, ...]:
        """In the order of their numbers. A part without a name has an empty one."""
        with self._lock:
            return tuple(self._own.names(word("kind", kind)))

    def step(self, count: int = 1) -> None:
        self._move(self._own.step, whole("count", count, 0, 2**62))

    def advance(self, until: float) -> None:
        """Takes whole steps until the time is `until` or more. Error control lands there."""
        self._move(self._own.advance, real("until", until))

    def settle(self) -> None:
        """Brings a mechanism or finite elements to rest, while the time stands still."""
        self._move(self._own.settle)

    def set_input(self, input: str | int, value: float) -> None:
        """From the next step on."""
        with self._lock:
            self._own.set_input(self._find(b"input", input), real("value", value))

    def move_tool(
        self,
        tool: str | int,
        position: ArrayLike | None = None,
        *,
        orientation: ArrayLike | None = None,
        opening: float | None = None,
    ) -> None:
        """The tool moves there in the next step, and leaves its path. What is not given stays."""
        with self._lock:
            number = self._find(b"tool", tool)
            if number not in self._targets:
                self._targets[number] = np.hstack(self._own.tool(number)[:3])
            target = self._targets[number].copy()
            if position is not None:
                target[:3] = vector("position", position, 3)
            if orientation is not None:
                target[3:7] = vector("orientation", orientation, 4)
            if opening is not None:
                target[7] = real("opening", opening)
            self._own.move_tool(number, target)
            self._targets[number] = target

    def probes(self) -> Floats:
        """The present row of probes.csv, with a value for each of `columns`."""
        with self._lock:
            return np.concatenate(([self._own.time()], self._own.probes()))

    def probe(self, name: str) -> Floats:
        """One column's present value, or all of a probe's."""
        return self.probes()[place_of(name, self._places)]

    def pose(self, body: str | int) -> readings.Pose:
        with self._lock:
            position, orientation, axes = self._own.pose(self._find(b"body", body))
        return readings.Pose(position, orientation, axes.T)

    def twist(self, body: str | int) -> readings.Twist:
        with self._lock:
            return readings.Twist(*self._own.twist(self._find(b"body", body)))

    def coordinate(self, joint: str | int, index: int = 0) -> readings.CoordinateReading:
        with self._lock:
            found = self._own.coordinate(self._find(b"joint", joint), whole("index", index, 0, 2))
        return readings.CoordinateReading(*found)

    def force(self, force: str | int) -> readings.ForceReading:
        """Of a spring, a motor or a cylinder."""
        with self._lock:
            return readings.ForceReading(*self._own.force(self._find(b"force", force)))

    def reaction(self, joint: str | int) -> readings.Reaction:
        """On the second body, about the joint's point. A state's first costs about ten steps."""
        with self._lock:
            return readings.Reaction(*self._own.reaction(self._find(b"joint", joint)))

    def contact(self, body: str | int) -> readings.Wrench:
        """The mean over the last step, about the mass centre, or for "ground" about the origin."""
        with self._lock:
            return readings.Wrench(*self._own.contact(self._find(b"body", body)))

    def vertices(self, deformable: str | int) -> Floats:
        with self._lock:
            return self._own.vertices(self._find(b"deformable", deformable))

    def velocities(self, deformable: str | int) -> Floats:
        with self._lock:
            return self._own.velocities(self._find(b"deformable", deformable))

    def stresses(self, deformable: str | int) -> Floats:
        """Von Mises at each vertex of finite elements. The other methods have none."""
        with self._lock:
            return self._own.stresses(self._find(b"deformable", deformable))

    def mesh(self, deformable: str | int) -> readings.Mesh:
        """As it is now cut."""
        with self._lock:
            return readings.Mesh(*self._own.mesh(self._find(b"deformable", deformable)))

    def tool(self, tool: str | int) -> readings.ToolReading:
        with self._lock:
            return readings.ToolReading(*self._own.tool(self._find(b"tool", tool)))

    def balls(self) -> readings.Balls:
        with self._lock:
            return readings.Balls(*self._own.balls())

    def energy(self) -> float:
        with self._lock:
            return self._own.energy()

    def kinetic_energy(self) -> float:
        with self._lock:
            return self._own.kinetic_energy()

    def momentum(self) -> readings.Momentum:
        with self._lock:
            return readings.Momentum(*self._own.momentum())

    def __copy__(self) -> NoReturn:
        """Python's own copy would be the same simulation under another name."""
        raise UnsupportedError("Simulation", "it cannot be copied", "Make another from the scene")

    def _start(self, request: Request) -> None:
        with python_terms(request):
            self._own = _core.scenes.Simulation(request)
        # A controller or a signal handler reads between steps, on the thread that holds the lock.
        self._lock = threading.RLock()
        self._is_moving = False
        self._targets: dict[int, Floats] = {}
        self.columns = ("time", *self._own.names(b"probe_column"))
        self._places = places_of(self.columns)

    def _find(self, kind: bytes, part: str | int) -> int:
        if isinstance(part, str):
            return self._own.find(kind, word("name", part))
        return self._own.check(kind, whole(kind.decode(), part, 0, 2**31 - 1))

    def _move(self, action: Callable[..., None], *arguments: float) -> None:
        with self._lock:
            if self._is_moving:
                raise UnsupportedError(
                    "Simulation", "it is being stepped already", "Leave the steps to the run"
                )
            try:
                self._is_moving = True
                action(*arguments)
            except Error as error:
                reword(error)
                raise
            finally:
                self._is_moving = False


def vector(place: str, value: ArrayLike, size: int) -> Floats:
    array = np.asarray(value)
    if array.shape != (size,) or array.dtype.kind not in "iuf":
        raise ArgumentError(place, f"it is not {size} numbers", f"Give {size}")
    return array.astype(float)


def controlled_run(control: Callable[[Simulation], object]) -> Callable[[Request], Rows]:
    if not callable(control):
        raise ArgumentTypeError(
            "control", f"its type is {type(control).__name__}", "Give a function"
        )

    def run(request: Request) -> Rows:
        simulation = Simulation.__new__(Simulation)
        simulation._start(request)
        with simulation._lock:
            try:
                simulation._is_moving = True
                return simulation._own.run(lambda: control(simulation))
            finally:
                simulation._is_moving = False

    return run
