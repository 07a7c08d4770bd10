"""Compares the doctor's account of what loads with what JAX itself does. Usage: PYTHON with_jax.py REPORT"""

import contextlib
import importlib
import json
import pathlib
import sys

import jax
from jaxlib import xla_client

with contextlib.suppress(RuntimeError):
    jax.devices()


def refusal(path):
    """None if it loads."""
    try:
        if path.name != "xla_rocm_plugin.so":
            importlib.import_module(f"{path.parent.name}.{path.stem}")
        elif not xla_client.pjrt_plugin_loaded("rocm"):
            # Without a GPU the newer releases do not get this far.
            xla_client.load_pjrt_plugin_dynamically("rocm", str(path))
    except (ImportError, RuntimeError) as error:
        return str(error)
    return None


check = next(
    check for check in json.loads(pathlib.Path(sys.argv[1]).read_text())["checks"] if check["id"] == "jax.plugin"
)
accounts = dict(line.split(": ", 1) for line in check["evidence"] if line.startswith("/"))
assert len(accounts) > 5, check
for name, ours in accounts.items():
    theirs = refusal(pathlib.Path(name))
    assert ours == "loads" if theirs is None else ours in theirs, (name, ours, theirs)
assert xla_client.pjrt_plugin_loaded("rocm") == (check["status"] != "fail"), check["summary"]
print(f"JAX {jax.__version__}: {list(accounts.values()).count('loads')} of {len(accounts)} files load")
