"""The wording of refusals and of failed rows."""

import difflib
from collections.abc import Iterable

from .._errors import ArgumentError, Error


def refusal(place: object, problem: str, remedy: str, kind: type[Error] = ArgumentError) -> Error:
    return kind(str(place), problem, remedy)


def suggest(typed: str, known: Iterable[str], otherwise: str) -> str:
    """A remedy that starts with the nearest name, if any is near."""
    names = list(known)
    nearest = difflib.get_close_matches(typed, names, n=1)
    if nearest:
        return f"Did you mean {nearest[0]!r}? If not, {otherwise}"
    listed = ", ".join(map(repr, names[:12])) + (", ..." if len(names) > 12 else "")
    return f"Use one of {listed}, or {otherwise}" if names else otherwise[0].upper() + otherwise[1:]


def describe(error: BaseException) -> str:
    if isinstance(error, Error):
        return str(error)
    return f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
