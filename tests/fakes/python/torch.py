"""As much of PyTorch as the doctor calls, on NumPy, with the fault that FAKE_TORCH names."""

import os
from types import SimpleNamespace

import numpy as np

fault = os.getenv("FAKE_TORCH")
if fault == "no-import":
    raise ImportError("libtorch_hip.so: cannot open shared object file")


class Tensor(np.ndarray):
    def float(self):
        return self.astype(np.float32)

    def to(self, device):
        return self + (fault == "wrong" and device == "cuda")


def randint(low, high, shape):
    return np.random.randint(low, high, shape).view(Tensor)


cuda = SimpleNamespace(is_available=lambda: fault != "cpu", device_count=lambda: 1, get_device_name=lambda _: "fake")
