from turnbuckle._core import scenes as scenes
from turnbuckle._core import solvers as solvers

version: str

def run_command_line(words: list[bytes]) -> int: ...
