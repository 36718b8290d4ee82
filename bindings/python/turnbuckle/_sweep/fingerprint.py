"""Tells whether a function, or anything that it uses, has changed since another session.

A pickle will not do: it holds line numbers and the order of sets, and of an imported function
only the name.
"""

import copyreg
import dis
import functools
import hashlib
import importlib
import importlib.util
import io
import site
import sys
import sysconfig
import threading
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

_ATOMS = (type(None), type(...), bool, int, float, complex, str)
_NO_VALUE = (io.TextIOWrapper, type(threading.Lock()), type(threading.RLock()))
_WRAPPERS: tuple[Any, ...] = (staticmethod, classmethod, type(functools.cache(len)))
_BOOKKEEPING = {"__dict__", "__weakref__", "__doc__", "__firstlineno__", "__slotnames__"}
_BOOKKEEPING |= {"__dataclass_fields__", "__annotations__", "_abc_impl"}


@functools.cache
def _is_installed(file: str) -> bool:
    folders = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
    path = Path(file).resolve()
    return any(path.is_relative_to(Path(folder).resolve()) for folder in folders)


def _is_own(name: str | None) -> bool:
    """Whether a module is the caller's, as opposed to a library that its version stands for."""
    top = (name or "__main__").partition(".")[0]
    if top == "turnbuckle" or top in sys.builtin_module_names:
        return False
    module = sys.modules.get(name or "__main__")
    if top == "__main__" or module is None:
        return True
    file = getattr(module, "__file__", None) or next(iter(getattr(module, "__path__", ())), None)
    return file is None or not _is_installed(file)


def _version(name: str) -> str:
    return str(getattr(sys.modules.get(name.partition(".")[0]), "__version__", ""))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _own_import(name: str, level: int, members: Any, package: str | None) -> ModuleType | None:
    """What an import within a function gives, if that is the caller's own code."""
    try:
        name = importlib.util.resolve_name("." * level + name, package)
        top = name.partition(".")[0]
        if top not in sys.modules:
            spec = importlib.util.find_spec(top)
            if spec is None or (spec.origin and _is_installed(spec.origin)):
                return None
            importlib.import_module(top)
        return importlib.__import__(name, fromlist=members or ()) if _is_own(top) else None
    except ImportError:
        return None


class Fingerprint:
    """`digest` is that of a value. `opaque` has the types within it whose state cannot be read,
    and `modules` the caller's own modules that it uses."""

    def __init__(self, value: object) -> None:
        self.opaque: list[str] = []
        self.modules: set[ModuleType] = set()
        self._known: dict[int, tuple[object, str]] = {}
        self._words: set[str] = set()
        self._held: list[ModuleType] = []
        try:
            self.digest = self._digest([self._digest(value), self._members()])
        except Exception as error:
            self.digest = ""
            self.opaque.append(f"value that raises {type(error).__name__}")

    def _members(self) -> list[tuple[str, str, str]]:
        """Of the caller's modules that are held as values. One may be handed from function to
        function, so each member counts that is named anywhere in the code or the data."""
        found: dict[tuple[ModuleType, str], str] = {}
        while new := [
            (module, name)
            for module in sorted(self._held, key=lambda module: module.__name__)
            for name in sorted(self._words & vars(module).keys())
            if (module, name) not in found
        ]:
            found |= {(module, name): self._digest(vars(module)[name]) for module, name in new}
        return [(module.__name__, name, digest) for (module, name), digest in found.items()]

    def _digest(self, value: Any) -> str:
        if type(value) is str:
            self._words.add(value)
        if type(value) in _ATOMS:
            return repr(value)
        if type(value) in (bytes, bytearray):
            return hashlib.sha256(value).hexdigest()
        key = id(value)
        if key not in self._known:
            # The first entry ends a cycle. Both keep the value alive, and so its id unique.
            self._known[key] = value, "cycle"
            parts = [self._digest(part) for part in self._parts(value)]
            if type(value) in (set, frozenset):
                parts.sort()
            text = ascii([type(value).__name__, parts])
            self._known[key] = value, hashlib.sha256(text.encode()).hexdigest()
        return self._known[key][1]

    def _uses(self, name: str | None) -> bool:
        if not _is_own(name):
            return False
        if name in sys.modules:
            self.modules.add(sys.modules[name])
        return True

    def _parts(self, value: Any) -> list[Any]:
        if type(value) in (list, tuple, set, frozenset):
            return list(value)
        if type(value) in (dict, MappingProxyType):
            return list(value.items())
        if isinstance(value, CodeType):
            counts = value.co_argcount, value.co_kwonlyargcount
            handlers = getattr(value, "co_exceptiontable", b"")
            return [value.co_code, value.co_consts, value.co_names, counts, handlers]
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, ModuleType):
            if not self._uses(value.__name__):
                return [value.__name__, _version(value.__name__)]
            self._held.append(value)
            return [value.__name__]
        if isinstance(value, type):
            if not self._uses(value.__module__):
                return [value.__module__, value.__qualname__, _version(value.__module__)]
            members = [item for item in vars(value).items() if item[0] not in _BOOKKEEPING]
            return [value.__name__, value.__bases__, *members]
        if isinstance(value, property):
            return [value.fget, value.fset]
        if isinstance(value, functools.cached_property):
            return [value.func]
        if isinstance(value, _NO_VALUE):
            return []
        if isinstance(value, _WRAPPERS):
            return [value.__wrapped__]
        return self._state(value)

    def _function(self, function: FunctionType) -> list[Any]:
        cells = []
        for cell in function.__closure__ or ():
            try:
                cells.append(cell.cell_contents)
            except ValueError:
                cells.append(None)
        home = function.__globals__.get("__name__")
        if not self._uses(home):
            made = cells if "<locals>" in function.__code__.co_qualname else []
            return [home, function.__qualname__, _version(str(home)), *made]

        steps = [step for step in _instructions(function.__code__) if step.opname != "EXTENDED_ARG"]
        used = [function.__code__, function.__defaults__, function.__kwdefaults__, *cells]
        used.append(vars(function))
        for at, step in enumerate(steps):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                used.append(function.__globals__.get(step.argval))
            elif step.opname == "IMPORT_NAME":
                package = function.__globals__.get("__package__")
                level, members = steps[at - 2].argval, steps[at - 1].argval
                used.append(_own_import(step.argval, level, members, package))
        return used

    def _state(self, value: Any) -> list[Any]:
        try:
            reduce = copyreg.dispatch_table.get(type(value))
            state = reduce(value) if reduce else value.__reduce_ex__(4)
        except Exception:
            self.opaque.append(type(value).__name__)
            return []
        if isinstance(state, str):
            return [getattr(value, "__module__", None), state]
        return [list(part) if isinstance(part, Iterator) else part for part in state]
