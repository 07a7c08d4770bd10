#!/usr/bin/env bats
# Python fails for real, the printed commands are run with the real pip on small wheels, and Python then succeeds.

load ../lib/common
load ../lib/explain_fixes

setup() {
    isolate
    cd "$BATS_TEST_TMPDIR" || return
    python3 -m pip --version >/dev/null || skip 'there is no pip'
    local pip
    pip=$(python3 -c 'import pip; print(pip.__path__[0])')
    python3 -m venv --without-pip venv || skip 'there is no venv'
    ln -s "$pip" venv/lib/python3*/site-packages/
    mkdir wheels
    export PATH=$PWD/venv/bin:$PATH PIP_NO_INDEX=1 PIP_FIND_LINKS=$PWD/wheels PIP_NO_CACHE_DIR=1
}

# wheel NAME VERSION CODE [REQUIREMENT...]
wheel() {
    python - "$@" <<'END'
import sys, zipfile
name, version, code, *needs = sys.argv[1:]
info = f"{name}-{version}.dist-info"
with zipfile.ZipFile(f"wheels/{name}-{version}-py3-none-any.whl", "w") as wheel:
    wheel.writestr(f"{name}/__init__.py", code)
    wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
                   + "".join(f"Requires-Dist: {need}\n" for need in needs))
    wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
    wheel.writestr(f"{info}/RECORD", "")
END
}

@test "a package is upgraded with what it needs, but no further than ROCm's PyTorch allows" {
    wheel torch 2.8.0+rocm6.4 'build = "rocm"'
    wheel helper 1 ''
    wheel diffusers 1 'from helper import dropped' torch helper
    python -m pip install -q diffusers
    wheel torch 2.9.0 'build = "cuda"'
    wheel helper 2 'added = 1'
    wheel diffusers 2 'from helper import added' torch 'helper>=2'
    wheel diffusers 3 '' 'torch>=2.9'
    run -1 python -c 'import diffusers'
    explain "$output"
    bash -c "$(first_commands)"
    python -c 'import diffusers, torch; assert diffusers.added and torch.build == "rocm"'
}

@test "Hugging Face's packages are upgraded to releases that take the PyTorch that is there" {
    wheel torch 2.5.1+rocm6.2 'build = "rocm"'
    wheel transformers 1 ''
    wheel peft 1 'from transformers import Cache' torch transformers
    python -m pip install -q peft
    wheel torch 2.9.0 'build = "cuda"'
    wheel transformers 2 'Cache = AutoModel = 1'
    wheel accelerate 1 '' torch
    wheel accelerate 2 '' 'torch>=2.6'
    wheel diffusers 1 ''
    wheel huggingface_hub 1 ''
    run -1 python -c 'import peft'
    explain "$output"
    bash -c "$(first_commands)"
    python -c 'import peft, torch; assert torch.build == "rocm"'
}

@test "the fix for a missing pip is for the environment that lacks it, and not the active one" {
    python -m venv --without-pip .venv
    run -1 "$PWD/.venv/bin/python" -m pip --version
    explain "$output"
    commands_hold "$PWD/.venv/bin/python -m ensurepip"
}
