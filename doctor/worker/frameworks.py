"""The worker's part that runs in the user's own Python, from 3.7 on. It speaks as worker.h describes.

sites           the tasks "sites"
load FILE...    "start", then one for each file, then "import"
jax PROOF...    "devices", then each proof
torch           "devices", "compute"
"""

import sys

# A file that merely lies in the current folder must not be imported.
sys.path[:] = [entry for entry in sys.path if entry]

import array
import fcntl
import functools
import importlib
import importlib.machinery
import json
import os
import termios
import time
from typing import Any, Callable, Dict, List

MESSAGE_FD = 3
FAILED = int(sys.argv[1])  # the xlr_code for an exception

Result = Dict[str, Any]


def send(event: str, message: Result) -> None:
    line = ("\n" + json.dumps(dict(message, event=event)) + "\n").encode()
    while line:
        line = line[os.write(MESSAGE_FD, line) :]


def wait_until_read(fd: int) -> None:
    unread = array.array("i", [1])
    limit = time.monotonic() + 0.25
    while fcntl.ioctl(fd, termios.FIONREAD, unread) == 0 and unread[0] and time.monotonic() < limit:
        time.sleep(0.0002)


def as_text(value: object) -> str:
    return str(value).encode(errors="replace").decode().replace("\0", "?")[:2000]


def task(name: str, work: Callable[[], Result]) -> Result:
    send("begin", {"name": name})
    try:
        result = work()
    except Exception as error:
        result = {"code": FAILED, "message": as_text(f"{type(error).__name__}: {error}")}
    wait_until_read(2)
    send("result", result)
    wait_until_read(MESSAGE_FD)
    return result


def step(name: str) -> None:
    send("step", {"name": name})


def sites() -> Result:
    return {"sites": [as_text(entry) for entry in sys.path], "version": ".".join(map(str, sys.version_info[:3]))}


def loaded_libraries() -> List[str]:
    """By rising address, which puts a library before those that need it."""
    with open("/proc/self/maps", errors="replace") as maps:
        paths = [line[line.index("/") :].rstrip("\n") for line in maps if "/" in line and ".so" in line]
    return [path for path in dict.fromkeys(paths) if os.path.basename(path).startswith("lib")]


def start() -> Result:
    """Loads what JAX has loaded before its plugin, such as the C++ library."""
    step("import jaxlib")
    try:
        importlib.import_module("jaxlib.xla_client")
    except Exception as error:
        print(error)
    return {"loaded": loaded_libraries()}


def load(path: str) -> Result:
    """Has the interpreter open the file under a name that it lacks, so that it stops after dlopen."""
    name = "rocm_doctor_absent"
    is_module = os.path.basename(path) != "xla_rocm_plugin.so"
    sys.setdlopenflags(os.RTLD_NOW if is_module else os.RTLD_LAZY)
    step(f"dlopen({os.path.basename(path)})")
    loader = importlib.machinery.ExtensionFileLoader(name, path)
    refusal = None
    try:
        loader.create_module(importlib.machinery.ModuleSpec(name, loader, origin=path))
    except ImportError as error:
        refusal = None if name in str(error) else as_text(error)
    return {"refusal": refusal, "loaded": None if is_module else loaded_libraries()}


def import_jax() -> Result:
    sys.setdlopenflags(os.RTLD_NOW)
    step("import jax")
    return {"version": as_text(importlib.import_module("jax").__version__)}


def tally(got: Any, expected: Any, tolerance: float) -> Result:
    import numpy as np

    got, expected = np.asarray(got, float).ravel(), np.asarray(expected, float).ravel()
    wrong = np.flatnonzero(~(np.abs(got - expected) <= tolerance))
    result: Result = {"compared": int(got.size), "wrong": int(wrong.size)}
    if wrong.size:
        result.update(first_wrong=int(wrong[0]), expected=float(expected[wrong[0]]))
        if np.isfinite(got[wrong[0]]):
            result["got"] = float(got[wrong[0]])
    return result


def numbers(*shape: int) -> Any:
    """Fresh ones in every run, and so short that no reduced precision rounds their products."""
    import numpy as np

    return np.random.choice([-4, -3, -2, -1, 1, 2, 3, 4], shape).astype(np.float32) / 8


def is_rocm(device: Any) -> bool:
    return device.platform != "cpu" and "rocm" in f"{device.client.platform_version} {device!r}".lower()


def jax_devices() -> Result:
    import_jax()
    import jax

    step("jax.devices()")
    devices = jax.devices()
    result: Result = {"devices": [as_text(repr(device)) for device in devices], "on_gpu": is_rocm(devices[0])}
    if not result["on_gpu"]:
        try:
            jax.devices("rocm")
        except RuntimeError as error:
            result["reason"] = as_text(error)
    return result


def jax_compute() -> Result:
    import jax
    import numpy as np

    a, b = numbers(16, 16), numbers(16, 16)
    step("jax.jit")
    got = jax.jit(lambda a, b: jax.numpy.sin(a @ b))(a, b)
    device = next(iter(got.devices()))
    return dict(tally(got, np.sin(a @ b), 1e-3), device=as_text(repr(device)), on_gpu=is_rocm(device))


def jax_conv() -> Result:
    import jax
    import numpy as np

    x, w = numbers(1, 2, 6, 6), numbers(2, 2, 3, 3)
    step("compiling")
    program = jax.jit(lambda x, w: jax.lax.conv(x, w, (1, 1), "VALID")).lower(x, w).compile()
    step("running")
    parts = [np.einsum("oc,chw->ohw", w[..., i, j], x[0, :, i : i + 4, j : j + 4]) for i, j in np.ndindex(3, 3)]
    return dict(tally(program(x, w), sum(parts), 1e-3), miopen="__cudnn$conv" in program.as_text())


def jax_loop() -> Result:
    """XLA replays a loop's body as a command buffer, which on ROCm is a HIP graph."""
    import jax
    import numpy as np

    def body(x: Any, numpy: Any) -> Any:
        for axis in (0, 1, 0, 1):
            x = numpy.clip(x - x.max(axis, keepdims=True), -1, 1).T + 0.5
        return x

    x = expected = numbers(8, 8)
    for _ in range(3):
        expected = body(expected, np)
    step("jax.lax.fori_loop")
    loop = jax.jit(lambda count, x: jax.lax.fori_loop(0, count, lambda _, x: body(x, jax.numpy), x))
    return tally(loop(3, x), expected, 1e-3)


def jax_solver() -> Result:
    import jax
    import numpy as np

    a, b = numbers(4, 4) + 4 * np.eye(4, dtype=np.float32), numbers(4)
    step("jax.numpy.linalg.solve")
    return tally(jax.numpy.linalg.solve(a, b), np.linalg.solve(a, b), 1e-3)


def jax_lstm() -> Result:
    import jax
    import numpy as np

    rnn = importlib.import_module("jax.experimental.rnn")
    size, steps = 4, 2
    shape = {"input_size": size, "hidden_size": size, "num_layers": 1, "bidirectional": False}
    x, h, c = numbers(1, steps, size), numbers(1, 1, size), numbers(1, 1, size)
    # MIOpen has the last two gates in the other order, which JAX leaves to its callers. So those two are alike.
    weights = np.concatenate([numbers(3, count)[[0, 1, 2, 2]].ravel() for count in (size**2, size**2, size, size)])
    lengths = np.array([steps], np.int32)
    # JAX's own plain LSTM is the reference; only the call under test goes to the GPU.
    with jax.default_device(cpu_or_default()):
        parts = rnn.unpack_lstm_weights(jax.numpy.asarray(weights), **shape)
        expected = rnn.lstm_ref(x, h, c, *parts, lengths, dropout=0.0, **shape)[0]
    step("jax.experimental.rnn.lstm")
    try:
        got = rnn.lstm(x, h, c, weights, lengths, dropout=0.0, **shape)[0]
    except NotImplementedError as error:
        return {"absent": as_text(error)}
    return tally(got, expected, 1e-2)


def cpu_or_default() -> Any:
    import jax

    try:
        return jax.devices("cpu")[0]
    except RuntimeError:
        return jax.devices()[0]


def torch_devices() -> Result:
    step("import torch")
    import torch

    step("torch.cuda.device_count()")
    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    return {"devices": [as_text(torch.cuda.get_device_name(i)) for i in range(count)], "on_gpu": count > 0}


def torch_compute() -> Result:
    import torch

    a, b = (torch.randint(1, 5, (16, 16)).float() for _ in range(2))
    step("a matrix product")
    got, expected = ((a.to(device) @ b.to(device) + 1).flatten().tolist() for device in ("cuda", "cpu"))
    wrong = [i for i, value in enumerate(got) if value != expected[i]]
    return {"compared": len(got), "wrong": len(wrong), "first_wrong": wrong[0] if wrong else 0}


def main(mode: str, arguments: List[str]) -> None:
    os.set_inheritable(MESSAGE_FD, False)
    if mode == "sites":
        task("sites", sites)
    elif mode == "load":
        task("start", start)
        for path in arguments:
            task(path, functools.partial(load, path))
        task("import", import_jax)
    elif mode == "torch":
        if task("devices", torch_devices).get("on_gpu"):
            task("compute", torch_compute)
    elif task("devices", jax_devices).get("on_gpu"):
        proofs = {"compute": jax_compute, "conv": jax_conv, "loop": jax_loop, "solver": jax_solver, "lstm": jax_lstm}
        for name in arguments:
            if "code" in task(name, proofs[name]) and name == "compute":
                break
    send("end", {})
    os._exit(0)


main(sys.argv[2], sys.argv[3:])
