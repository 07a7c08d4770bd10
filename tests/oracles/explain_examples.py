"""Holds `explain` to what must be true of every row's example. Usage: explain_examples.py KIND PROGRAM TABLE...

KIND is one of these:
  clues      each clue finds its own example. PROGRAM is built from clues.c.
  patterns   each pattern explains its own example, in words and commands that a user can take. PROGRAM is the doctor.
  otherwise  each further step is given for its own example. PROGRAM is the doctor.
"""

import json
import os
import pathlib
import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

LIVE_WORDING = re.compile(r"worked here|The evidence then|show this report|<[a-zN_]+>")


def output_of(command: list[str], text: str) -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=False).stdout


def findings_of(doctor, row):
    return json.loads(output_of([doctor, "explain", "--json"], row["example"]))["findings"]


def missed_clues(program: str, rows: list[dict[str, str]]) -> Iterator[str]:
    for row in rows:
        found = [json.loads(line) for line in output_of([program], row["example"]).splitlines()]
        if [row["phrase"], row.get("regex")] not in found:
            yield f"the clue '{row['phrase']}' misses its example"


def missed_steps(doctor, rows):
    for row in rows:
        findings = findings_of(doctor, row)
        if not findings or row["advice"] not in findings[0]["otherwise"]:
            yield f"'{row['example']}' does not get the step '{row['advice']}'"


def is_from(row, finding):
    """Whether this row gave the finding, and not another with the same cause."""
    summary = re.sub(r"\\\{\w+\\\}", "[^<]+", re.escape(row["summary"]))
    cause = row["causes"].split()[0].partition("/")[0]
    phrase = re.sub("[`\"' \t]+", ".+", re.escape(row["phrase"]).replace("\\ ", " "))
    return (
        finding["cause"] == cause
        and re.fullmatch(summary, finding["summary"])
        and re.search(phrase, finding["line"], re.IGNORECASE)
    )


def bad_wording(row, finding):
    fix = finding["fix"]
    for text in (finding["summary"], finding["apart"], fix["summary"], fix["verify"], *fix["commands"]):
        found = LIVE_WORDING.search(text or "")
        if found and found[0] not in row["example"]:
            yield f"'{row['phrase']}' gives: {text}"
    if finding["likelihood"] == "certain" and finding["decide"]:
        yield f"'{row['phrase']}' is certain, and has several causes"


def bad_answers(doctor, rows):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        answers = list(pool.map(lambda row: findings_of(doctor, row), rows))
    commands = set()
    for row, findings in zip(rows, answers, strict=True):
        if findings and is_from(row, findings[0]):
            with open(os.environ.get("EXPECTED", os.devnull), "a") as expected:
                print(json.dumps(findings[0]["cause"]), file=expected)
        else:
            yield f"{row} gives {findings[:1]}"
        for finding in findings:
            commands.update(finding["fix"]["commands"], [finding["fix"]["verify"]])
            yield from bad_wording(row, finding)
    for command in commands:
        if subprocess.run(["bash", "-n", "-c", command], check=False).returncode:
            yield f"this does not parse: {command}"


def main() -> int:
    kind, program, *tables = sys.argv[1:]
    member = "otherwise" if kind == "otherwise" else "patterns"
    rows = [row for table in tables for row in json.loads(pathlib.Path(table).read_text()).get(member, [])]
    if kind == "patterns":
        rows = [row for row in rows if "weight" in row]
    elif kind == "clues":
        rows = [row for row in rows if "example" in row and "weight" not in row]
    check = {"clues": missed_clues, "patterns": bad_answers, "otherwise": missed_steps}[kind]
    problems = set(check(program, rows))
    print(*sorted(problems), f"{len(rows)} rows, {len(problems)} problems", sep="\n")
    return 1 if problems or not rows else 0


sys.exit(main())
