/* Compiles HIP C++ at run time. */
#include "plugins/rocm/device.h"

#include <string.h>

#define NEEDED(function) XLR_SYMBOL(struct hiprtc, function),
static const struct xlri_symbol SYMBOLS[] = {HIPRTC_FUNCTIONS(NEEDED){0}};

#define HIPRTC_CALL(api, function, ...) check(#function, XLR_CALL(api, function, __VA_ARGS__))

static xlr_error *check(const char *call, int status)
{
    return status ? xlri_fail(XLR_VENDOR_ERROR, status, "%s returned %d", call, status) : NULL;
}

/* HIP 5 has it inside. */
static xlr_error *open_hiprtc(const xlr_host *host, void **api)
{
    XLR_AUTO_FREE char *path = NULL;
    xlr_error *absent = xlr_rocm_locate(host->rocm_path, "libhiprtc.so", &path);
    if (absent)
        xlr_error_free(xlri_hip_locate(host, &path));
    xlr_error *error =
        path ? xlri_vendor_open(host, path, SYMBOLS, sizeof(struct hiprtc), api) : xlri_no_memory();
    xlr_error_free(error && absent ? error : absent);
    return error && absent ? absent : error;
}

static xlr_error *failure_with_log(const struct hiprtc *api, void *program, int status)
{
    size_t bytes = 0;
    XLR_CALL(api, hiprtcGetProgramLogSize, program, &bytes);
    XLR_AUTO_FREE char *log = calloc(1, bytes + 1);
    if (!log)
        return xlri_no_memory();
    XLR_CALL(api, hiprtcGetProgramLog, program, log);
    return xlri_fail(XLR_VENDOR_ERROR, status, "hiprtcCompileProgram returned %d: %s", status, log);
}

static xlr_error *compile(const struct hiprtc *api, void *program, const char *target,
                          const char *const *options, void **code, size_t *bytes)
{
    size_t count = 0;
    while (options[count])
        count++;
    XLR_AUTO_FREE const char **all = (const char **)calloc(count + 1, sizeof *all);
    XLR_AUTO_FREE char *architecture = xlri_format("--gpu-architecture=%s", target);
    if (!all || !architecture)
        return xlri_no_memory();
    all[0] = architecture;
    memcpy((void *)(all + 1), (const void *)options, count * sizeof *all);
    const int status = XLR_CALL(api, hiprtcCompileProgram, program, (int)count + 1, all);
    if (status)
        return failure_with_log(api, program, status);
    XLR_TRY(HIPRTC_CALL(api, hiprtcGetCodeSize, program, bytes));
    *code = malloc(*bytes + 1);
    return *code ? HIPRTC_CALL(api, hiprtcGetCode, program, *code) : xlri_no_memory();
}

xlr_error *xlri_hiprtc_compile(const struct rocm_device *device, const char *source,
                               const char *const *options, void **code, size_t *bytes)
{
    XLR_AUTO_FREE void *opened = NULL;
    XLR_TRY(open_hiprtc(device->hip->vendor.host, &opened));
    const struct hiprtc *api = opened;
    void *program = NULL;
    XLR_TRY(HIPRTC_CALL(api, hiprtcCreateProgram, &program, source, "source.hip", 0, NULL, NULL));
    xlr_error *error = compile(api, program, device->properties.target, options, code, bytes);
    XLR_CALL(api, hiprtcDestroyProgram, &program);
    return error;
}
