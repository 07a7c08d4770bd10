"""Gives `rocm-doctor explain` each log of a file, and compares its findings. Usage: with_examples.py DOCTOR KIND FILE

KIND is patterns (each row's example), logs (tests/fixtures/logs.jsonl), or reports (public reports with their cause).
"""

import json
import pathlib
import subprocess
import sys

doctor, kind, text = sys.argv[1], sys.argv[2], pathlib.Path(sys.argv[3]).read_text()
rows = json.loads(text) if kind == "patterns" else [json.loads(line) for line in text.splitlines()]


def is_right(row):
    run = subprocess.run(
        [doctor, "explain", "--json"], input=row.get("example") or row["log"], stdout=subprocess.PIPE, text=True
    )
    findings = json.loads(run.stdout)["findings"]
    found = [finding["cause"] for finding in findings]
    if kind == "reports":
        return row["cause"] in found
    if kind == "logs":
        return run.returncode == row["exit"] and found[:1] == row["causes"][:1] and set(row["causes"]) <= set(found)
    known = {cause["id"] for cause in CAUSES}
    causes = [cause.partition("/")[0] for cause in row["causes"].split()]
    return set(causes) <= known and found[:1] == causes[:1]


CAUSES = json.loads(subprocess.check_output([doctor, "causes", "--json"]))["causes"]
tried = [row for row in rows if (row.get("causes") if kind == "patterns" else row["log"])]
wrong = [row for row in tried if not is_right(row)]
for row in wrong:
    print(row)
print(f"{len(tried) - len(wrong)} of {len(tried)} are right")
sys.exit(bool(wrong) or len(tried) < 40)
