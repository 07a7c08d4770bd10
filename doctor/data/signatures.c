/* Lines that vendors' libraries print, and the cause that each gives away. The first match wins. */
#include "doctor/data/causes.h"

static const struct {
    const char *text;
    const char *cause;
} SIGNATURES[] = {
    {"rocBLAS error: Cannot read", "rocblas-tensile-missing"}, /* rocBLAS, tensile_host.cpp */
    {"rocBLAS error: Could not initialize Tensile", "rocblas-tensile-missing"},
    {"hip runtime failed to load", "unversioned-so-missing"},    /* clr, hiprtcInternal.cpp */
    {"Failed to load kernel source", "miopen-kernels-stripped"}, /* MIOpen, kernel.cpp.in */
    {"#include_next <math.h>", "miopen-jit-compiler/isystem"},   /* clang, as Debian's MIOpen 6.4 runs it */
    {"' file not found", "miopen-jit-headers"},                  /* clang, through hiprtc */
    {": not found", "miopen-jit-compiler"},                      /* the shell that MIOpen starts */
    {"hipErrorNoBinaryForGpu", "arch-not-compiled-in"},          /* clr, hip_code_object.cpp */
    {"No invoker was registered", "miopen-multi-gpu-invoker"},   /* MIOpen, convolutionocl.cpp */
    {"Invalid HSA_OVERRIDE_GFX_VERSION format", "gfx-override-malformed"}, /* ROCr */
};

const char *cause_from_output(const char *output)
{
    for (size_t i = 0; i < LENGTH(SIGNATURES); i++)
        if (text_has(output, SIGNATURES[i].text))
            return SIGNATURES[i].cause;
    return NULL;
}
