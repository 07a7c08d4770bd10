/* Lines that vendors' libraries print, and the cause that each gives away. The first match wins. */
#include "doctor/data/causes.h"

static const struct {
    const char *text;
    const char *cause;
} SIGNATURES[] = {
    {"rocBLAS error: Cannot read", "rocblas-tensile-missing"}, /* rocBLAS, tensile_host.cpp */
    {"rocBLAS error: Could not initialize Tensile", "rocblas-tensile-missing"},
    {"No space left on device", "tmpdir-unusable/full"}, /* LLVM, in comgr */
    {"unable to find ld.lld", "xla-lld-not-found"},      /* XLA, amdgpu_backend.cc */
    {"bitcode module not found", "xla-bitcode-not-found"},
    {"Unable to retrieve DNN factory", "dnn-not-registered"}, /* XLA, rocm_executor.cc */
    {"could not create miopen handle", "dnn-not-registered"}, /* XLA, rocm_dnn.cc */
    {"DNN library initialization failed", "dnn-not-registered"},
    {"No FFI handler registered for", "jax-plugin-package-mismatch"}, /* XLA, ffi_api.cc */
    {"No registered implementation for custom call", "jax-plugin-package-mismatch"},
    {"hip runtime failed to load", "unversioned-so-missing"},    /* clr, hiprtcInternal.cpp */
    {"Failed to load kernel source", "miopen-kernels-stripped"}, /* MIOpen, kernel.cpp.in */
    {"#include_next <math.h>", "miopen-jit-compiler/isystem"},   /* clang, as Debian's MIOpen 6.4 runs it */
    {"' file not found", "miopen-jit-headers"},                  /* clang, through hiprtc */
    {"sh: 1: /build/", "miopen-jit-compiler/build-folder"},      /* the same MIOpen, for its OpenCL kernels */
    {": not found", "miopen-jit-compiler"},                      /* the shell that MIOpen starts */
    {"hipErrorNoBinaryForGpu", "arch-not-compiled-in"},          /* clr, hip_code_object.cpp */
    {"reason :GPU Hang", "gpu-hang"},                            /* ROCr, runtime.cpp */
    {"hipErrorECCNotCorrectable", "gpu-unhealthy/ecc"},
    {"No invoker was registered", "miopen-multi-gpu-invoker"},             /* MIOpen, convolutionocl.cpp */
    {"Invalid HSA_OVERRIDE_GFX_VERSION format", "gfx-override-malformed"}, /* ROCr */
};

const char *cause_from_output(const char *output)
{
    for (size_t i = 0; i < LENGTH(SIGNATURES); i++)
        if (text_has(output, SIGNATURES[i].text))
            return SIGNATURES[i].cause;
    return NULL;
}
