"""Every reader, on files as people save them: the clean file's result, or the cause by name."""

import gzip
import os
import re
import shutil
import subprocess
import unittest

from readers import ALL, BINARY, TEXT, ReaderTest


def swap(old, new):
    return lambda data: re.sub(old, new, data)


def encoded(encoding):
    return lambda data: ("\ufeff" + data.decode()).encode(encoding)


decimal_commas = swap(rb'(?<!version="\d)(?<!Version \d)(?<=\d)\.(?=\d)(?!\d \d 8\n)', b",")
LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + 64 * b"0" + b"\nsize 1234\n"

# A change, the message that most readers give or None for the clean result, and the exceptions.
# An empty .bou file is a good one with another result, so it is passed over.
TEXT_CHANGES = {
    "byte-order mark": (encoded("utf-8"), None, {}),
    "UTF-16": (encoded("utf-16-le"), None, {}),
    "UTF-16, big-endian": (encoded("utf-16-be"), None, {}),
    "CRLF": (swap(b"\n", b"\r\n"), None, {}),
    "CRLF, converted twice": (swap(b"\n", b"\r\r\n"), None, {}),
    "CR": (swap(b"\n", b"\r"), None, {}),
    "tabs": (swap(b" ", b"\t"), None, {}),
    "blanks round lines": (swap(b"\n", b" \t\n  "), None, {}),
    "blank lines": (swap(b"\n", b"\n\n"), None, {}),
    "no last newline": (bytes.rstrip, None, {}),
    "DOS end of file": (lambda data: data + b"\x1a", None, {}),
    "upper case": (
        lambda data: data.upper().replace(b"RUBBER", b"rubber"),
        None,
        {"scene": "invalid literal", "urdf": "lower case"},
    ),
    "decimal commas": (
        decimal_commas,
        "decimal|with a point",
        {"include": None, "ele": None, "bou": None},
    ),
    "semicolons and decimal commas": (
        lambda data: decimal_commas(data.replace(b",", b";")),
        "decimal|with a point",
        {"include": None, "ele": None, "bou": None, "inputs": None, "path": None},
    ),
    "backslashes": (swap(b"parts/", rb"parts\\"), None, {}),
    "empty": (lambda _: b"", "empty|(is|has) no |ends before|missing", {"bou": ...}),
    "gzip": (gzip.compress, "compressed", {}),
    "Git LFS pointer": (lambda _: LFS, "Git LFS", {}),
}
BINARY_CHANGES = {
    "LF to CRLF": swap(b"\n", b"\r\n"),
    "CRLF to LF": swap(b"\r\n", b"\n"),
    "read as text": lambda data: data.decode(errors="replace").encode(),
    "half": lambda data: data[: len(data) // 2],
    "a little short": lambda data: data[:-30],
    "a few bytes": lambda data: data[:6],
    "Git LFS pointer": lambda _: LFS,
}


class SavedFiles(ReaderTest):
    def changed(self, reader, change):
        """The outcome, or None if the change leaves this file as it is."""
        file = self.folder / reader.file
        clean = file.read_bytes()
        if change(clean) == clean:
            return None
        file.write_bytes(change(clean))
        try:
            return self.outcome(reader.words())
        finally:
            file.write_bytes(clean)

    def clean(self, reader):
        outcome = self.outcome(reader.words())
        self.assertEqual(outcome[:2], (0, ""))
        return outcome

    def check_refused(self, outcome, cause):
        self.assertEqual(outcome[0], 2, outcome[1])
        self.assertRegex(outcome[1], cause)

    def test_text_files(self):
        for name, reader in TEXT.items():
            clean = self.clean(reader)
            for how, (change, usual, exceptions) in TEXT_CHANGES.items():
                cause = exceptions.get(name, usual)
                with self.subTest(reader=name, change=how):
                    outcome = cause is not ... and self.changed(reader, change)
                    if outcome and cause:
                        self.check_refused(outcome, cause)
                    elif outcome:
                        self.assertEqual(outcome, clean)

    def test_binary_files(self):
        for name, reader in BINARY.items():
            self.clean(reader)
            for how, change in BINARY_CHANGES.items():
                with self.subTest(reader=name, change=how):
                    if not (outcome := self.changed(reader, change)):
                        continue
                    # What is whole of a recording is shown, with a warning.
                    if name != "recording":
                        self.assertEqual(outcome[0], 2, outcome[1])
                    self.assertRegex(outcome[1], "a binary file|cut short|whole|Git LFS")

    def test_endings_in_another_case(self):
        for name, reader in ALL.items():
            # The files of a model are found by their prefix.
            if reader.words()[1] != reader.file or name == "reduced":
                continue
            with self.subTest(reader=name):
                file = self.folder / reader.file
                clean = self.clean(reader)
                other = file.rename(file.with_suffix(file.suffix.swapcase()))
                outcome = self.outcome(reader._replace(file=other).words())
                other.rename(file)
                self.assertEqual(outcome, clean)

    def test_paths_from_a_system_that_ignores_case(self):
        robot, solid = self.report("info", "robot.urdf"), self.report("info", "solid.veg")
        self.assertEqual(robot["shapes"], 4)
        (self.folder / "parts").rename(self.folder / "Parts")
        (self.folder / "Parts/tet.stl").rename(self.folder / "Parts/Tet.STL")
        self.assertEqual(self.report("info", "robot.urdf"), robot)
        self.assertEqual(self.report("info", "solid.veg"), solid)
        self.assertRegex(
            self.refused("info", "shapes.json"), r'json:\d+: .*Did you mean "Parts/tet.obj"'
        )

    def test_backslashes_in_a_scene(self):
        scene = self.folder / "shapes.json"
        clean = scene.read_text()
        for typed in r"parts\\tet.stl", r"parts\tet.stl", r"parts\mesh.stl":
            scene.write_text(clean.replace("parts/tet.stl", typed))
            self.assertRegex(self.refused("info", scene), "shapes.json:7: .*forward slashes")

    def test_a_german_locale_in_the_host_changes_nothing(self):
        if not shutil.which("localedef") or not os.path.exists("/usr/share/i18n/locales/de_DE"):
            self.skipTest("the package locales is not installed")
        subprocess.run(
            ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.folder / "comma"], check=True
        )
        self.environment |= {"LOCPATH": str(self.folder), "LC_ALL": "comma"}
        writers = [
            "run shapes.json --out o --vtk --save-tangent o/tangent.mtx",
            "run solids.json --out o --vtk",
            "run balls.json --out o",
            "run reduced.json --out o",
            "modes solids.json --deformable wedge --count 2 --out o",
            "reduce reduced.json --linear-modes 2 --out o/model",
        ]
        for words in [reader.words() for reader in ALL.values()] + list(map(str.split, writers)):
            with self.subTest(command=words):
                clean = self.outcome(words)
                self.assertEqual(clean[0], 0, clean[1])
                self.assertEqual(self.outcome(words, os.environ["LOCAL_HOST"]), clean)


if __name__ == "__main__":
    unittest.main()
