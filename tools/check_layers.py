"""Fails if a module includes one that is not below it, or a public header includes a private one.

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


def main() -> int:
    files = (file for folder in [*LAYERS, "include"] for file in (ROOT / folder).rglob("*.[ch]*"))
    faults = [fault for file in files for fault in faults_in(file.relative_to(ROOT).as_posix())]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
