"""The page that `turnbuckle view` writes, for a notebook."""

import html
import tempfile
from pathlib import Path

from turnbuckle import _core
from turnbuckle._errors import LimitError
from turnbuckle._requests import StrPath, options, path_bytes, python_terms, whole

RECORDING = "frames.tbr"


class Replay:
    """A page that needs no other file. A notebook shows it as the value of a cell."""

    def __init__(self, html: str, height: int) -> None:
        self.html = html
        self._height = whole("height", height, 1, 100_000)

    def save(self, path: StrPath) -> None:
        _core.scenes.write_file(path_bytes("path", path), self.html.encode())

    def __repr__(self) -> str:
        return f"<Replay of {len(self.html) / 1e6:.1f} MB; save() it to open it in a browser>"

    def _repr_html_(self) -> str:
        # Without allow-same-origin, the page cannot reach the notebook.
        return (
            '<iframe sandbox="allow-scripts" title="Replay" '
            f'style="width: 100%; height: {self._height}px; border: 1px solid #d9dde3" '
            f'srcdoc="{html.escape(self.html)}"></iframe>'
        )


def page_of(recording: bytes, max_size: float) -> str:
    with tempfile.TemporaryDirectory(prefix="turnbuckle-") as folder:
        Path(folder, RECORDING).write_bytes(recording)
        # The page itself says if the run ended early.
        request = options(folder=folder, max_size=max_size) | {"warn": lambda message: None}
        try:
            with python_terms(request):
                _core.scenes.view(request)
        except LimitError as error:
            raise LimitError("max_size", error.problem, error.remedy) from None
        return Path(folder, "index.html").read_text(encoding="utf-8")
