"""Building a scene. The keys are those of docs/scenes.md and docs/deformables.md."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from turnbuckle._errors import ArgumentTypeError
from turnbuckle._requests import StrPath
from turnbuckle._scene_data import plain

Part: TypeAlias = dict[str, Any]


class SceneParts:
    """Each `add_` method appends a dict to a list in `data`, and returns that dict.

    A key that Python reserves takes an underscore, as in `with_`. One that is None is left out.
    """

    data: dict[str, Any]

    def set_time(self, **keys: Any) -> None:
        """Changes any of `step`, `end`, `output_every`, `scheme` and `step_error`."""
        self._set("time", keys)

    def set_gravity(self, gravity: ArrayLike) -> None:
        self.data["gravity"] = plain(gravity, "gravity")

    def set_contact(self, **keys: Any) -> None:
        self._set("contact", keys)

    def set_balls(self, **keys: Any) -> None:
        """Elastic balls in a box, in place of a mechanism."""
        self._set("balls", keys)

    def add_ground_shape(self, type: str, **keys: Any) -> Part:
        return add(self.data.setdefault("ground", {}), "ground.shapes", type=type, **keys)

    def add_body(self, name: str, **keys: Any) -> Part:
        return add(self.data, "bodies", name=name, **keys)

    def add_joint(self, type: str, bodies: Sequence[str], **keys: Any) -> Part:
        return add(self.data, "joints", type=type, bodies=bodies, **keys)

    def add_constraint(self, type: str, **keys: Any) -> Part:
        return add(self.data, "constraints", type=type, **keys)

    def add_force(self, type: str, **keys: Any) -> Part:
        return add(self.data, "forces", type=type, **keys)

    def add_input(self, name: str, value: Any = None) -> Part:
        return add(self.data, "inputs", name=name, value=value)

    def add_probe(self, name: str, type: str | None = None, **keys: Any) -> Part:
        return add(self.data, "probes", name=name, type=type, **keys)

    def add_robot(self, file: StrPath, **keys: Any) -> Part:
        return add(self.data, "robots", file=file, **keys)

    def add_deformable(self, name: str, method: str, mesh: Any, **keys: Any) -> Part:
        """`mesh` is a file, or a dict such as {"vertices": array, "tets": array}."""
        return add(self.data, "deformables", name=name, method=method, mesh=mesh, **keys)

    def add_tool(self, type: str, path: Any, **keys: Any) -> Part:
        return add(self.data, "tools", type=type, path=path, **keys)

    def _set(self, section: str, keys: dict[str, Any]) -> None:
        self.data[section] = plain({**self.data.get(section, {}), **keys}, section)


def add(owner: dict[str, Any], place: str, /, **keys: Any) -> Part:
    key = place.rpartition(".")[2]
    parts = owner.get(key, [])
    if not isinstance(parts, list):
        raise ArgumentTypeError(place, f"its type is {type(parts).__name__}", "Make it a list")
    renamed = {name.removesuffix("_"): value for name, value in keys.items()}
    part: Part = plain(renamed, f"{place}[{len(parts)}]")
    owner.setdefault(key, parts).append(part)
    return part
