"""usage: run.py BUILD [TARGET] [SECONDS]. Fuzzes one reader, or each in turn."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.fuzz import seeds


def fuzz(program, folder, target, its_seeds, seconds):
    """Returns whether nothing was found. The corpus is kept for the next time."""
    corpus, work = folder / target / "corpus", folder / target / "work"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(its_seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    shutil.rmtree(work, ignore_errors=True)
    shutil.copytree(folder / "beside", work)
    (work / "words").write_text(seeds.dictionary(its_seeds))
    options = "-dict=words -timeout=20 -malloc_limit_mb=1000 -rss_limit_mb=3000"
    options += f" -print_final_stats=1 -max_total_time={seconds} --target={target}"
    log = folder / target / "log"
    with open(log, "wb") as file:
        arguments = [program, *options.split(), f"-artifact_prefix={folder / target}/", corpus]
        is_clean = subprocess.run(arguments, cwd=work, stderr=file).returncode == 0
    text = log.read_text(errors="replace")
    runs = "".join(re.findall(r"number_of_executed_units: *(\d+)", text))
    print(f"{target:14} {runs:>9} runs  {'clean' if is_clean else f'FAULT, see {log}'}", flush=True)
    return is_clean


def main():
    build, *words = sys.argv[1:]
    seconds = int(words.pop()) if words and words[-1].isdigit() else 60
    if not set(words) <= set(seeds.TARGETS) or seconds == 0:
        print("Give some seconds, after any of these:", *seeds.TARGETS, file=sys.stderr)
        return 2
    programs, folder = Path(build).resolve() / "bin", Path(build).resolve() / "fuzz"
    shutil.rmtree(folder / "beside", ignore_errors=True)
    made = seeds.make(programs / "turnbuckle", folder / "beside")
    targets = words or seeds.TARGETS
    results = [fuzz(programs / "fuzzer", folder, name, made[name], seconds) for name in targets]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
