"""Holds the C code to the rules of docs/architecture.md. Usage: structure.py OBJECT-FOLDER [SOURCE-FOLDER]

It reads who refers to whom from the objects, which have a section for each function and each variable.
"""

import collections
import graphlib
import pathlib
import re
import subprocess
import sys

objects = pathlib.Path(sys.argv[1])
sources = pathlib.Path(sys.argv[2] if len(sys.argv) > 2 else pathlib.Path(__file__).parent.parent)

SHARED = ("base", "io", "formats", "knowledge", "child", "engine", "report")
# All that a judge may call outside the project: none of it touches the machine.
PURE = re.compile(
    r"(__)?(str|stp|mem|rawmem|json_(?!load_|loadf|dumpf|dump_f)|reg(comp|exec|free)|v?snprintf|utf8proc_|ctype_|errno_)\w*"
    r"|__(asan|ubsan|sanitizer|stack_chk|isoc\d+_strto)\w*|calloc|free|qsort|fnmatch|to(lower|upper)|bcmp|_GLOBAL_\w+"
    r"|ZSTD_(decompress|isError)"
)
# The end of the program when memory has run out, what the build generates, and two lists that are read for their names.
TRUSTED = {"halt", "CAUSE_ROWS", "PLACEHOLDER_NAMES", "BUILT_IN_TABLES", "FLAT_PATTERNS", "SUBJECTS", "MEASURES"}

defined = {}  # a global symbol: its (file, section)
refers = collections.defaultdict(list)  # a (file, section): what it refers to, by rising offset


def read_object(path):
    file = str(path.relative_to(objects).with_suffix(".c"))
    text = subprocess.check_output(["objdump", "--syms", "--reloc", path], text=True)
    local = {}
    for flags, section, name in re.findall(r"^\w+ (.{7}) (\S+)\t\w+ (?:\.hidden )?(\S+)$", text, re.MULTILINE):
        if not section.startswith("*"):
            local[name] = (file, section)
            if flags[0] == "g":
                defined[name] = (file, section)
    for section, rows in re.findall(r"RECORDS FOR \[(\S+)\]:\n.*\n((?:.+\n)+)", text):
        if not section.startswith((".debug", ".eh_frame")):
            names = [re.sub(r"[-+]0x\w+$", "", row.split()[2]) for row in sorted(rows.splitlines())]
            refers[file, section] = [local.get(name, name) for name in names]


def resolve():
    for place, targets in refers.items():
        refers[place] = [defined.get(target, target) for target in targets]


def name_of(place):
    return (
        place if isinstance(place, str) else re.sub(r"^\.(text|rodata|data(\.rel)?(\.ro)?(\.local)?)\.", "", place[1])
    )


def is_fact(place):
    return name_of(place).startswith("FACT_")


def is_function(place):
    return not isinstance(place, str) and place[1].startswith(".text")


def reached_from(start):
    """Maps all that the function comes to, to what led there. Naming a fact is not running its probe."""
    before = {start: None}
    waiting = [start]
    while waiting:
        place = waiting.pop()
        for target in refers.get(place, []):
            if target not in before and name_of(target) not in TRUSTED:
                before[target] = place
                if not is_fact(target):
                    waiting.append(target)
    return before


def with_those_they_read(facts):
    return {each for fact in facts for each in {fact} | with_those_they_read(filter(is_fact, refers[fact]))}


def declarations():
    """Each judge of a table of checks, and each probe of a fact, with the facts that its row names before it."""
    for place, targets in list(refers.items()):
        if name_of(place) == "CHECKS" or is_fact(place):
            facts = [place] if is_fact(place) else []
            for target in targets:
                if is_fact(target):
                    facts.append(target)
                elif is_function(target):
                    yield place, target, facts
                    facts = []


def undeclared_facts():
    for table, function, facts in declarations():
        for fact in set(filter(is_fact, reached_from(function))) - with_those_they_read(facts):
            yield f"{table[0]}: {name_of(function)} reads {name_of(fact)}, which its row does not declare"


def judges_with_io():
    judges = {function for table, function, _ in declarations() if not is_fact(table)}
    judges |= {place for place in refers if is_function(place) and ("/judge_" in place[0] or ".judge_" in place[1])}
    for judge in judges:
        before = reached_from(judge)
        for name in before:
            if isinstance(name, str) and not PURE.fullmatch(name):
                yield f"{judge[0]}: {name_of(judge)} is a judge, and comes to {name} through {name_of(before[name])}"


def file_references():
    return {
        (place[0], to[0])
        for place, all_ in refers.items()
        for to in all_
        if not isinstance(to, str) and to[0] != place[0]
    }


def circles():
    by_folder = collections.defaultdict(graphlib.TopologicalSorter)
    for user, used in file_references():
        if user.rpartition("/")[0] == used.rpartition("/")[0]:
            by_folder[user.rpartition("/")[0]].add(user, used)
    for sorter in by_folder.values():
        try:
            sorter.prepare()
        except graphlib.CycleError as error:
            yield f"these files call each other in a circle: {' '.join(error.args[1])}"


def application_of(file):
    match = re.match(r"doctor/subjects/apps/([^/]+)/", file)
    return match and match[1]


def includes():
    for path in sources.glob("doctor/**/*.[ch]"):
        for used in re.findall(r'^#include "(doctor/[^"]+)"', path.read_text(), re.MULTILINE):
            yield str(path.relative_to(sources)), used


def wrong_uses():
    registry = "doctor/subjects/registry.c"
    for user, used in file_references() | set(includes()):
        above = used.startswith(("doctor/subjects/", "doctor/commands/")) and used != registry
        if above and user.split("/")[1] in SHARED and "/build/" not in user:
            yield f"{user} is shared code, and uses {used}"
        if application_of(used) not in (None, application_of(user)) and user != registry:
            yield f"{user} uses {used}, which is an application's own"


def wrong_words():
    applications = [folder.name for folder in sources.glob("doctor/subjects/apps/*")]
    for path in sources.glob("doctor/**/*.[ch]"):
        file, text = str(path.relative_to(sources)), path.read_text()
        if re.search(r'version_within\([^;"]*"\d', text):
            yield f"{file} has a window of versions, which belongs in a table"
        if application_of(file) or file == "doctor/subjects/registry.c":
            continue
        if "torch" in text.lower():
            yield f"{file} names PyTorch"
        for name in applications:
            if file.split("/")[1] in SHARED and re.search(rf"\b{name}\b", text, re.IGNORECASE):
                yield f"{file} is shared code, and names {name}"


for folder in ("doctor", "runtime", "kernels"):
    for source in sources.glob(f"{folder}/**/*.c"):
        if "/knowledge/build/" not in str(source) and "/watcher/" not in str(source):
            read_object(objects / source.relative_to(sources).with_suffix(".o"))
resolve()
problems = sorted({*undeclared_facts(), *judges_with_io(), *circles(), *wrong_uses(), *wrong_words()})
print("\n".join(problems) or f"{sum(1 for _ in declarations())} judges and probes keep to the rules")
sys.exit(bool(problems))
