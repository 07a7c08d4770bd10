#!/usr/bin/env bats
# Python's own exceptions, where no pattern knows the message.

load ../lib/common
load ../lib/explain_fixes

LACKS="ImportError: cannot import name 'Cache' from 'timm.layers'"

setup() {
    isolate
    cd "$BATS_TEST_TMPDIR" || return
}

frame() { echo "  File \"$1\", line 3, in <module>"; }

@test "the package in which a real traceback ends is upgraded, and only if pip knows it" {
    mkdir -p site-packages/{diffusers,older} bin
    echo 'from older import newer_name' >site-packages/diffusers/__init__.py
    touch site-packages/older/__init__.py
    PYTHONPATH=$PWD/site-packages run -1 python3 -c 'import diffusers'
    explain "$output"
    first_is python-packages-do-not-fit
    expect '.findings[0] | .likelihood == "possible" and (.summary | contains("older"))'
    printf '%s\n' torch==2.8.0+rocm6.4 torchsde==0.2.6 pytorch-triton-rocm==3.4.0 onnxruntime-migraphx==1.23.1 >listed
    stand_in python 'echo "$*" >>calls; cat listed; test -e installed'
    PATH=$PWD/bin:$PATH run -1 bash -c "$(first_commands)"
    [ "$(tail -1 calls)" = '-m pip show diffusers' ]
    touch installed
    PATH=$PWD/bin:$PATH bash -c "$(first_commands)"
    [ "$(tail -1 calls)" = '-m pip install --upgrade -c keep-builds.txt diffusers' ]
    [ "$(xargs <keep-builds.txt)" = 'torch==2.8.0+rocm6.4 triton<0 onnxruntime<0' ]
}

@test "a path of Windows names the package too" {
    explain "$(frame 'C:\ai\venv\Lib\site-packages\diffusers\models\x.py')" "$(frame '<frozen importlib._bootstrap>')" "$LACKS"
    commands_hold '--no-deps diffusers'
}

@test "a package whose build on PyPI is for CUDA is not upgraded from there" {
    for file in /srv/venv/lib/python3.12/site-packages/llama_cpp/llama.py /sgl-workspace/sglang/python/sglang/srt/x.py; do
        explain "$(frame "$file")" "$LACKS"
        first_is python-packages-do-not-fit
        fix_holds 'build for ROCm'
        fix_lacks 'pip install'
    done
}

@test "an extension is named by its folder" {
    explain "$(frame /srv/ComfyUI/custom_nodes/Fancy-Nodes/nodes.py)" "TypeError: run() got an unexpected keyword argument 'mask'"
    fix_holds 'The extension Fancy-Nodes'
}

@test "a mistake in the user's own script is not blamed on a package" {
    explain 'torch 2.8.0+rocm6.4' "$(frame /srv/venv/lib/python3.12/site-packages/torch/nn/modules/module.py)" \
        "$(frame /home/u/train.py)" "TypeError: run() got an unexpected keyword argument 'mask'"
    expect '.findings == [] and .unexplained_line == 4'
}

@test "a wrong argument that PyTorch only passes on from the user's script is not blamed on PyTorch" {
    local site=/srv/venv/lib/python3.12/site-packages wrong="TypeError: Linear.forward() got an unexpected keyword argument 'mask'"
    local call
    call=$(frame $site/torch/nn/modules/module.py)
    explain 'torch 2.8.0+rocm6.4' "$(frame /home/u/train.py)" "$call" "$call" "$wrong"
    expect '.findings == [] and .unexplained_line == 5'
    for caller in $site/diffusers/x.py /usr/lib/python3.12/multiprocessing/process.py /srv/venv/bin/vllm; do
        explain 'torch 2.8.0+rocm6.4' "$(frame /home/u/train.py)" "$(frame "$caller")" "$call" "$call" "$wrong"
        first_is python-packages-do-not-fit
    done
    explain 'torch 2.8.0+rocm6.4' "$(frame /home/u/train.py)" "$call" "$(frame $site/torch/_inductor/x.py)" "$wrong"
    first_is python-packages-do-not-fit
}

@test "a general row yields to any other, and keeps out of a log with a card of NVIDIA's or with no GPU at all" {
    explain "$(frame /srv/venv/lib/python3.12/site-packages/diffusers/x.py)" "$LACKS" 'HIP error: invalid device function'
    expect 'all(.findings[]; .cause != "python-packages-do-not-fit")'
    explain 'NVIDIA GeForce RTX 4090' "$(frame /srv/venv/lib/python3.12/site-packages/diffusers/x.py)" "$LACKS"
    expect '.findings == []'
    explain "$(frame /srv/venv/lib/python3.12/site-packages/django/x.py)" "$LACKS"
    expect '.findings == []'
}

@test "where uv made the environment, a fix that calls pip says how" {
    explain "$(frame /home/u/.cache/uv/archive-v0/a/lib/python3.12/site-packages/diffusers/x.py)" "$LACKS"
    fix_holds 'uv pip'
}
