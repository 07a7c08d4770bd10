"""Puts something else in place of each entry under the folders, one at a time, and runs a diagnosis on that.

Usage: with_damage.py FOLDER... -- COMMAND...
"""

import json
import os
import pathlib
import random
import subprocess
import sys

folders, command = sys.argv[1 : sys.argv.index("--")], sys.argv[sys.argv.index("--") + 1 :]
DAMAGE = {
    "a FIFO": os.mkfifo,
    "a link loop": lambda path: path.symlink_to(path.name),
    "a folder": lambda path: path.mkdir(),
    "garbage": lambda path: path.write_bytes(random.Random(path.name).randbytes(5000)),
}


def problem():
    run = subprocess.run(command, capture_output=True, timeout=50)
    report = json.loads(run.stdout or "{}")
    if run.returncode not in (0, 1, 2) or not (report.get("verdict") or report.get("error")):
        return f"status {run.returncode}: {run.stderr!r}"
    return report["error"] if "deadline" in report.get("error", "") else None


paths = [
    pathlib.Path(top, name) for folder in folders for top, inner, files in os.walk(folder) for name in inner + files
]
found = []
for path in paths:
    aside = path.with_name(".aside")
    path.rename(aside)
    for name, damage in DAMAGE.items():
        damage(path)
        found += [f"{name} at {path}: {text}" for text in [problem()] if text]
        path.rmdir() if name == "a folder" else path.unlink()
    aside.rename(path)
print(*found, f"{len(paths)} entries", sep="\n")
sys.exit(bool(found) or len(paths) < 40)
