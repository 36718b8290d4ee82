"""Takes code out of the manual, so that tests run what readers see.

As a script: doc_blocks.py PAGE LANGUAGE INDEX OUTPUT, with the index counted from 0.
"""

import re
import sys
from pathlib import Path


def blocks(page: str | Path, language: str) -> list[str]:
    text = Path(page).read_text(encoding="utf-8")
    return re.findall(rf"^```{re.escape(language)}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


if __name__ == "__main__":
    page, language, index, output = sys.argv[1:]
    Path(output).write_text(blocks(page, language)[int(index)], encoding="utf-8")
