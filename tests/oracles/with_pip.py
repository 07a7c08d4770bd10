"""Audits random wheelhouses, and has pip try the same. Usage: with_pip.py DOCTOR FOLDER COUNT

They must agree on whether it resolves, and pip must resolve the doctor's command to the doctor's wheels.
"""

import collections
import json
import multiprocessing
import os
import pathlib
import random
import shlex
import subprocess
import sys
import zipfile

import pip._internal.commands.install  # noqa: F401 - loaded once, before the forks
from pip._internal.cli.main import main as pip_main

PROJECTS = ["alpha", "Beta.Core", "gamma_lib", "delta", "epsilon", "zeta"]
VERSIONS = ["1.0", "1.1", "1.1.post1", "1.2+rocm7", "2.0rc1", "2.0", "2.1.dev0+selfbuilt", "3.0"]
SPECIFIERS = [""] * 8 + [
    ">=1.0",
    ">=1.1",
    ">=1",
    "<2",
    "<3",
    "~=1.0",
    "==1.*",
    "!=2.0",
    ">=2.0rc1",
    "==2.0",
    ">1.1,<=3",
]
MARKERS = ["extra == 'gpu'", "extra == 'all'", "python_version < '3'", "sys_platform == 'linux'", "os_name == 'nt'"]
OWN = "cp{}{}".format(*sys.version_info)
MACHINE = os.uname().machine
TAGS = ["py3-none-any"] * 8 + [
    "py2.py3-none-any",
    f"{OWN}-{OWN}-manylinux2014_{MACHINE}.manylinux_2_17_{MACHINE}",
    f"cp37-abi3-linux_{MACHINE}",
    f"cp36-cp36m-manylinux1_{MACHINE}",
    f"{OWN}-{OWN}-manylinux_2_99_{MACHINE}",
    "py3-none-win_amd64",
]


def requirement(rng, projects):
    name = rng.choice(projects) if rng.random() < 0.97 else "absent"
    return name + rng.choice([""] * 5 + ["[gpu]", "[all]"]) + rng.choice(SPECIFIERS)


def make_wheel(rng, folder, project, version):
    lines = ["Metadata-Version: 2.1", f"Name: {project}", f"Version: {version}"]
    lines += [f"Provides-Extra: {extra}" for extra in ("gpu", "all")]
    lines += [f"Requires-Python: {python}" for python in rng.choice([[]] * 10 + [[">=3.6"], [">=4"]])]
    for _ in range(rng.choice([0, 1, 1, 2, 3])):
        marker = rng.choice([None] * 5 + MARKERS)
        others = [other for other in PROJECTS if other != project]
        lines.append(f"Requires-Dist: {requirement(rng, others)}" + (f"; {marker}" if marker else ""))
    stem = f"{project.replace('.', '_')}-{version}"
    with zipfile.ZipFile(folder / f"{stem}-{rng.choice(TAGS)}.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
        wheel.writestr(f"{stem}.dist-info/METADATA", "\n".join(lines) + "\n")
        wheel.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\n")


def pip_chooses(folder, arguments):
    """The files that pip would install, or None."""
    report = folder / "report.json"
    child = os.fork()
    if child == 0:
        options = ["--isolated", "-qqq", "--dry-run", "--ignore-installed", "--report", str(report)]
        os._exit(pip_main([*arguments, *options]))
    if os.waitpid(child, 0)[1]:
        return None
    urls = [item["download_info"]["url"] for item in json.loads(report.read_text())["install"]]
    return {url.rpartition("/")[2].replace("%2B", "+") for url in urls}


def compare(seed):
    rng = random.Random(seed)
    folder = pathlib.Path(sys.argv[2], str(seed))
    folder.mkdir()
    for project in PROJECTS:
        for version in rng.sample(VERSIONS, rng.randint(1, 5)):
            for _ in range(rng.choice([1, 1, 1, 2])):
                make_wheel(rng, folder, project, version)
    wanted = [requirement(rng, PROJECTS) for _ in range(rng.randint(1, 3))]
    python = "{}.{}.{}".format(*sys.version_info)
    run = subprocess.run(
        [sys.argv[1], "wheels", folder, *wanted, "--python-version", python, "--json"], stdout=subprocess.PIPE
    )
    audit = json.loads(run.stdout)
    ours = {wheel["file"] for wheel in audit["wheels"]}
    pips = pip_chooses(folder, ["install", "--no-index", "--find-links", str(folder), *wanted])
    if run.returncode != (0 if pips else 1) or bool(audit["install"]) != bool(pips):
        return f"WRONG: seed {seed}, {wanted}: the doctor exits {run.returncode}, and pip takes {pips}"
    if not pips:
        return "both fail"
    if pip_chooses(folder, shlex.split(audit["install"])[1:]) != ours:
        return f"WRONG: seed {seed}: pip does not take the doctor's wheels with {audit['install']}"
    return "both take the same wheels" if ours == pips else "both resolve, to different wheels"


for name in [name for name in os.environ if name.startswith("PIP_")]:
    del os.environ[name]
with multiprocessing.get_context("fork").Pool(2) as pool:
    outcomes = collections.Counter(pool.map(compare, range(int(sys.argv[3]))))
for outcome, count in sorted(outcomes.items()):
    print(count, outcome)
balanced = min(outcomes["both fail"], outcomes["both take the same wheels"]) > int(sys.argv[3]) / 5
sys.exit(not balanced or any(outcome.startswith("WRONG") for outcome in outcomes))
