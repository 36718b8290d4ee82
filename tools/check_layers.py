"""Fails if a module includes one that is not below it, or a public header includes a private one.
It also fails if two classes share a name, since the linker would keep one's inline functions.

The link graph catches the same for compiled code, but not for code that lives in headers.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYERS = {
    "core": 0,
    "src": 0,
    "formats": 1,
    "solvers": 2,
    "collision": 2,
    "multibody": 3,
    "pbd": 3,
    "springs": 3,
    "fem": 3,
    "scene": 4,
    "apps": 5,
    "c": 6,
    "bindings": 7,
}
C_HEADERS = {"stdbool.h", "stddef.h", "stdint.h"}
INCLUDE = re.compile(r'#include ([<"])(.+)[>"]')
CLASS = re.compile(r"(?:class|struct) (?:TURNBUCKLE_API |\[\[\w+\]\] )?(\w+)(?: final)? [:{]")


def module_of(path: str) -> str:
    name = path.removeprefix("include/").removeprefix("turnbuckle/").split("/")[0]
    return {"src": "core", "turnbuckle.h": "c"}.get(name, name)


def faults_in(path: str) -> Iterator[str]:
    own = module_of(path)
    for bracket, included in INCLUDE.findall((ROOT / path).read_text(encoding="utf-8")):
        is_standard = bracket == "<" and (included in C_HEADERS or not set("./") & set(included))
        is_standard |= path.endswith("/eigen.hpp") and included.startswith("Eigen/")
        if path.startswith("include/") and not (is_standard or included.startswith("turnbuckle/")):
            yield f"{path}: a public header may not include {included}"
        if path.startswith("include/") and path.endswith(".h") and not included.endswith(".h"):
            yield f"{path}: a C header may not include {included}"
        other = module_of(included)
        if bracket == '"' and other != own and LAYERS.get(other, len(LAYERS)) >= LAYERS[own]:
            yield f"{path}: {own} may not include {included}"


def classes_in(path: str) -> Iterator[str]:
    """With their namespaces, as clang-format lays those out. Unnamed ones cannot clash."""
    namespaces: list[str] = []
    for line in (ROOT / path).read_text(encoding="utf-8").splitlines():
        if opened := re.fullmatch(r"namespace ?(\S*) \{", line):
            namespaces.append(opened[1])
        elif line.startswith("}  // namespace"):
            namespaces.pop()
        elif (defined := CLASS.match(line)) and all(namespaces):
            yield "::".join([*namespaces, defined[1]])


def clashes(paths: list[str]) -> Iterator[str]:
    homes: dict[str, str] = {}
    for path in paths:
        for name in classes_in(path):
            if homes.setdefault(name, path) != path:
                yield f"{path}: {homes[name]} has a {name} too"


def main() -> int:
    files = (file for folder in [*LAYERS, "include"] for file in (ROOT / folder).rglob("*.[ch]*"))
    paths = sorted(file.relative_to(ROOT).as_posix() for file in files if file.suffix != ".pyc")
    faults = [*(fault for path in paths for fault in faults_in(path)), *clashes(paths)]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
