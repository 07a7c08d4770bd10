"""Asks the doctor's parsers and Python's `packaging` the same random questions. Usage: with_packaging.py DRIVER SEED"""

import itertools
import random
import subprocess
import sys

import packaging
from packaging import tags
from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

rng = random.Random(int(sys.argv[2]))
pick = rng.choice
MACHINE = {
    "python_version": "3.11",
    "python_full_version": "3.11.4",
    "implementation_name": "cpython",
    "platform_python_implementation": "CPython",
    "os_name": "posix",
    "sys_platform": "linux",
    "platform_system": "Linux",
    "platform_machine": "x86_64",
}


def maybe(chance, text):
    return text if rng.random() < chance else ""


def number():
    return pick(["0", "0", "1", "1", "2", "10", "01", "99999999999999999999999"])


def version():
    def part(words):
        return pick(["", ".", "-", "_"]) + pick(words) + maybe(0.8, pick(["", "", ".", "-"]) + number())

    return (
        maybe(0.05, "v")
        + maybe(0.05, number() + "!")
        + ".".join(pick("0112") if rng.random() < 0.9 else number() for _ in range(pick([1, 2, 2, 3])))
        + maybe(0.25, part(["a", "b", "rc", "RC", "c", "alpha", "beta", "pre", "preview"]))
        + maybe(0.2, pick([part(["post", "rev", "r"]), "-" + number()]))
        + maybe(0.2, part(["dev"]))
        + maybe(
            0.2, "+" + pick("._-").join(pick(["selfbuilt", "rocm7", "A", "1", "02", "10"]) for _ in range(pick([1, 2])))
        )
    )


def damaged(text):
    at = rng.randrange(len(text) + 1)
    return text[:at] + pick(["", ".", "+", "!", "-", "x", "*", "1", "a"]) + text[at + pick([0, 1]) :]


def clause():
    relation = pick(["==", "!=", "<", ">", "<=", ">=", "~=", "==="])
    if relation in ("==", "!=") and rng.random() < 0.3:
        return relation + ".".join(pick("012") for _ in range(pick([1, 2, 3]))) + ".*"
    # In `packaging` before 24, ~= goes wrong on an epoch and on any spelling but the normal one.
    return relation + maybe(0.2, " ") + (str(Version(version())).split("!")[-1] if relation == "~=" else version())


def marker(depth=2):
    if depth and rng.random() < 0.5:
        text = marker(depth - 1) + pick([" and ", " or "]) + marker(depth - 1)
        return f"({text})" if rng.random() < 0.5 else text
    if rng.random() < 0.5:
        name, relation = pick(["python_version", "python_full_version"]), pick(["==", "!=", "<", ">", "<=", ">=", "~="])
        value = pick(["3.9", "3.11", "3.12", "3.11.4", "3.11.10", "4.0"])
    else:
        name, relation = pick([*list(MACHINE)[2:], "extra", "extra"]), pick(["==", "!=", "in", "not in"])
        value = pick(["linux", "linux2 linux", "x86_64", "CPython", "cpython", "posix", "win32", "with-rocm", "rocm"])
    quote = pick("'\"")
    sides = [name, quote + value + quote]
    return f" {relation} ".join(sides if rng.random() < 0.8 else reversed(sides))


def requirement():
    specifier = ",".join({f"{pick(['>=', '<', '=='])}{i}.{pick('01')}" for i in range(pick([0, 1, 2]))})
    return (
        pick(["jax", "JAX_rocm7.plugin", "a", "-a", "a--b"])
        + maybe(0.4, pick(["[rocm]", " [ a , b ]", "[]", "[a", "[a,]", "[a b]"]))
        + (f" ({specifier})" if specifier and rng.random() < 0.3 else maybe(0.3, " ") + specifier)
        + maybe(0.05, pick([" x", "=1", ";"]))
        + maybe(0.3, " ; " + marker())
    )


def described(text):
    parsed = Requirement(text)
    return f"{canonicalize_name(parsed.name)} {len(parsed.extras)} {len(parsed.specifier)}"


REFERENCE = {
    "version": lambda a, _: Version(a),
    "less": lambda a, b: Version(a) < Version(b),
    "allows": lambda a, b: SpecifierSet(b).contains(a, prereleases=True),
    "marker": lambda a, b: Marker(a).evaluate({**MACHINE, "extra": b}),
    "requirement": lambda a, _: described(a),
}


def expected(kind, first, second):
    try:
        return str(REFERENCE[kind](first, second))
    except ValueError:
        return "invalid"


def ask(questions):
    text = "".join("\t".join(question) + "\n" for question in questions)
    answers = subprocess.run([sys.argv[1]], input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert len(answers.splitlines()) == len(questions)
    return answers.splitlines()


def check_tags():
    """The doctor takes just the tags on pip's list, and prefers them in its order."""
    platforms = []
    for minor in range(28, 4, -1):
        alias = {17: "manylinux2014", 12: "manylinux2010", 5: "manylinux1"}.get(minor)
        platforms += [f"manylinux_2_{minor}_x86_64"] + ([f"{alias}_x86_64"] if alias else [])
    platforms.append("linux_x86_64")
    order = [*tags.cpython_tags((3, 11), ["cp311"], platforms), *tags.compatible_tags((3, 11), "cp311", platforms)]
    every = itertools.product(
        ["cp311", "cp312", "cp39", "cp32", "cp31", "cp27", "py3", "py2", "py311", "py312", "py310", "py30", "pp311"],
        ["cp311", "cp311t", "cp312", "abi3", "none"],
        [*platforms, "any", "manylinux_2_29_x86_64", "manylinux2014_aarch64", "musllinux_1_1_x86_64", "win_amd64"],
    )
    names = ["-".join(parts) for parts in every]
    ranks = dict(zip(names, map(int, ask([("rank", f"a-1-{name}.whl", "") for name in names]))))
    taken = sorted((name for name in names if ranks[name]), key=ranks.get, reverse=True)
    assert taken == [str(tag) for tag in order if str(tag) in ranks]


questions = []
for _ in range(5000):
    # `packaging` before 23.2 overlooks a candidate's epoch where it matches a prefix.
    candidate = version() if Version(packaging.__version__) >= Version("23.2") else version().split("!")[-1]
    questions += [
        ("version", pick([version(), damaged(version())]), ""),
        ("less", version(), version()),
        ("allows", candidate, clause()),
        ("allows", candidate, f"{clause()}, {clause()}"),
        ("marker", marker(), pick(["", "rocm", "with-rocm"])),
        ("requirement", requirement(), ""),
    ]
wrong = [(question, ours) for question, ours in zip(questions, ask(questions)) if ours != expected(*question)]
for question, ours in wrong[:20]:
    print(question, "the doctor:", ours, "packaging:", expected(*question))
print(f"{len(questions) - len(wrong)} of {len(questions)} answers agree")
check_tags()
sys.exit(bool(wrong))
