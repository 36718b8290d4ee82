"""Finds the files that a scene reads, and tells their contents apart.

A file too many only costs a rerun when it changes, so any text that names one counts.
"""

import codecs
import contextlib
import functools
import hashlib
import html
import os
import re
import stat
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

# A file that changes twice within one tick of its file system's clock keeps its times.
_SETTLED_NS = 2_000_000_000
_MODEL_ENDINGS = (".reduced", ".cub", ".U", ".URendering.float")
_MESH = re.compile(r"""\bfilename\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_INCLUDE = re.compile(r"\*include\b([^\r\n#]*)", re.IGNORECASE)


class _Content(NamedTuple):
    digest: str
    meshes: list[str]
    includes: list[str]


def _read(path: str) -> _Content:
    data = Path(path).read_bytes()
    try:
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if wide else "utf-8")
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    meshes = _MESH.findall(text) if "<robot" in text else []
    return _Content(
        hashlib.sha256(data).hexdigest(),
        [html.unescape(double or single).strip().replace("\\", "/") for double, single in meshes],
        [name.strip(' \t"').replace("\\", "/") for name in _INCLUDE.findall(text)],
    )


@functools.lru_cache(maxsize=4096)
def _read_once(path: str, _stamp: tuple[int, ...]) -> _Content:
    return _read(path)


def _content(path: str) -> _Content | None:
    with contextlib.suppress(OSError, ValueError):
        found = os.stat(path)
        if not stat.S_ISREG(found.st_mode):
            return None
        if time.time_ns() - found.st_ctime_ns < _SETTLED_NS:
            return _read(path)
        return _read_once(path, (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns))
    return None


def _in_any_case(path: Path) -> Path:
    with contextlib.suppress(OSError, ValueError):
        if path.name and not path.exists():
            folder = _in_any_case(path.parent)
            if (folder / path.name).exists():
                return folder / path.name
            for entry in folder.iterdir():
                if entry.name.lower() == path.name.lower():
                    return entry
    return path


def _mesh_places(name: str, urdf: str, packages: list[str]) -> list[Path]:
    """Wherever the URDF reader may look for a mesh."""
    folder = Path(os.path.normpath(urdf)).parent
    scheme, _, rest = name.partition("://")
    if scheme not in ("package", "model"):
        return [folder / name.removeprefix("file://")]
    rest = rest.lstrip("/")
    within = rest.partition("/")[2]
    return [above / rest for above in (folder, *folder.parents)] + [
        root / within for root in [folder, folder.parent, *map(Path, packages)]
    ]


def _texts(node: Any, key: object = None) -> Iterator[tuple[object, str]]:
    """Each text with its key, or with "packages" if it is the folder of one."""
    if isinstance(node, str):
        yield key, node
    elif isinstance(node, dict):
        for name, item in node.items():
            if name not in ("name", "type", "$schema") or key == "packages":
                yield from _texts(item, key if key == "packages" else name)
    elif isinstance(node, list):
        for item in node:
            if not isinstance(item, float | int):
                yield from _texts(item, key)


def digest_files(data: Any, folder: Path) -> dict[str, str]:
    """A digest for each file that the data names or that those name, by its path from `folder`."""
    named = [(key, os.path.join(folder, text)) for key, text in dict.fromkeys(_texts(data))]
    packages = [path for key, path in named if key == "packages"]
    tops = [path for _, path in named]
    tops += [path + ending for key, path in named if key == "model" for ending in _MODEL_ENDINGS]

    digests: dict[str, str] = {}
    for top in dict.fromkeys(tops):
        waiting, seen = [top], set()
        if top.lower().endswith((".node", ".ele")):
            stem = top.rpartition(".")[0]
            waiting += [str(_in_any_case(Path(stem + ending))) for ending in (".node", ".ele")]
        while waiting:
            path = waiting.pop()
            if path in seen or not (content := _content(path)):
                continue
            seen.add(path)
            digests[os.path.relpath(path, folder)] = content.digest
            waiting += [str(_in_any_case(Path(top).parent / name)) for name in content.includes]
            if path == top:
                for name in content.meshes:
                    waiting += [str(_in_any_case(at)) for at in _mesh_places(name, top, packages)]
    return digests
