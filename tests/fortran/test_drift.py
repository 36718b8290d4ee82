"""The Fortran module declares the C API a second time. These tests hold it to the headers."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = "".join(
    (ROOT / f"include/turnbuckle/c/{name}.h").read_text() for name in ("core", "matrix", "solvers")
)
C = re.sub(r"/\*.*?\*/", "", HEADERS, flags=re.DOTALL)
FORTRAN = re.sub(r"&\n|!.*", "", (ROOT / "bindings/fortran/turnbuckle.f90").read_text())
TYPES = {
    "size_t": "integer(c_size_t)",
    "int32_t": "integer(i32)",
    "int64_t": "integer(i64)",
    "double": "real(dp)",
    "tb_matrix": "type(c_matrix)",
    "tb_solver": "handle",
    "tb_batch": "handle",
} | dict.fromkeys(re.findall(r"typedef int32_t (\w+);", C), "integer(i32)")


def parse(declaration):
    """A C declaration's name, its type in Fortran, its stars, and whether it is const."""
    const, kind, stars, name = re.fullmatch(r"\s*(const )?(\w+)(\**) (\w+)", declaration).groups()
    return name, TYPES.get(kind, f"type({kind})"), len(stars), bool(const)


def member(declaration):
    name, kind, stars, _ = parse(declaration)
    return name, "type(c_ptr)" if stars else kind


def argument(declaration):
    name, kind, stars, const = parse(declaration)
    if kind == "handle":
        return name, "type(c_ptr), " + ("value" if stars == 1 else "intent(out)")
    return name, f"{kind}, " + (f"intent({'in' if const else 'inout'})" if stars else "value")


def declared(body):
    return [
        (re.match(r"\s*(\w+)", name)[1], kind.strip())
        for kind, names in re.findall(r"(.*)::(.*)", body)
        for name in names.split(",")
    ]


class Drift(unittest.TestCase):
    def test_constants(self):
        in_c, in_fortran = (dict(re.findall(r"(TB_\w+) = (-?\d+)", text)) for text in (C, FORTRAN))
        self.assertEqual(in_c["TB_OUT_OF_MEMORY"], "-7")
        self.assertEqual(in_fortran, in_c)

    def test_structs(self):
        in_c = {
            name: [member(line) for line in body.split(";")[:-1]]
            for name, body in re.findall(r"typedef struct (\w+) {(.*?)}", C, re.DOTALL)
        }
        in_c["c_matrix"] = in_c.pop("tb_matrix")
        types = re.findall(r"type, bind\(c\) :: (\w+)(.*?)end type", FORTRAN, re.DOTALL)
        self.assertEqual({name: declared(body) for name, body in types}, in_c)

    def test_functions(self):
        in_c = {
            name: [argument(part) for part in arguments.split(",")]
            for name, arguments in re.findall(r"tb_status (tb_(?:solver|batch)_\w+)\(([^)]*)", C)
        }
        del in_c["tb_solver_options_init"]  # The type has its defaults, which a test compares.
        interface = r"integer\(i32\) function (tb_\w+)\((.*?)\)\s*bind\(c\)(.*?)end function"
        in_fortran = {
            name: [(word, dict(declared(body))[word]) for word in re.findall(r"\w+", arguments)]
            for name, arguments, body in re.findall(interface, FORTRAN, re.DOTALL)
        }
        self.assertEqual(in_fortran, in_c)
