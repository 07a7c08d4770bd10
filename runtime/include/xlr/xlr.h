/* libxlr: one small runtime for every ROCm release.
 *
 * Vendor libraries are opened at run time, when their plugin is first needed. Every function is thread-safe,
 * except that an object may not be released while another thread uses it. The library never prints and
 * never exits. Release objects in the reverse order of their creation; releasing NULL does nothing.
 *
 * Structs that begin with `size` only ever grow at their end: set it to the sizeof that you compiled with. */
#ifndef XLR_XLR_H
#define XLR_XLR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define XLR_VERSION "0.1.0"
#define XLR_MUST_USE __attribute__((warn_unused_result))

/* The version of the library in use, which may be newer than XLR_VERSION. */
const char *xlr_version(void);

/* ---- Errors: a function that can fail returns NULL, or an error that the caller frees. ---- */

typedef struct xlr_error xlr_error;

typedef enum xlr_code {
    XLR_OK = 0,
    XLR_INVALID_ARGUMENT = 1,
    XLR_OUT_OF_MEMORY = 2,
    XLR_UNIMPLEMENTED = 3,  /* the plugin or device lacks the operation */
    XLR_NOT_FOUND = 4,      /* no such library, plugin or kernel */
    XLR_LOAD_FAILED = 5,    /* the dynamic loader refused a library */
    XLR_MISSING_SYMBOL = 6, /* a library lacks an entry point */
    XLR_INCOMPATIBLE = 7,   /* two parts were not made for each other */
    XLR_NO_DEVICE = 8,
    XLR_NO_CODE = 9,       /* the program holds no code that this device can run */
    XLR_VENDOR_ERROR = 10, /* any other failure of a vendor's call */
} xlr_code;

xlr_code xlr_error_code(const xlr_error *error);
/* The vendor's own status (hipError_t, rocblas_status, miopenStatus_t, cl_int), or 0. */
int xlr_error_vendor_code(const xlr_error *error);
const char *xlr_error_message(const xlr_error *error);
void xlr_error_free(xlr_error *error);

/* ---- The registry and its plugins. Plugins and their strings live as long as the registry. ---- */

typedef struct xlr_registry xlr_registry;
typedef struct xlr_plugin xlr_plugin;

typedef struct xlr_options {
    size_t size;
    /* The only ROCm prefix to use. NULL searches where programs usually find it. */
    const char *rocm_path;
    /* Called just before each call into vendor code, so that a crash or a hang can be pinned on that call.
     * It must not call the library. */
    void (*trace)(void *user, const char *call);
    void *trace_user;
} xlr_options;

typedef enum xlr_kind {
    XLR_KIND_PLATFORM = 0,
    XLR_KIND_BLAS = 1,
    XLR_KIND_DNN = 2,
} xlr_kind;

typedef enum xlr_state {
    XLR_STATE_REGISTERED = 0, /* its library loaded and every entry point resolved */
    XLR_STATE_NOT_INSTALLED = 1,
    XLR_STATE_LOAD_FAILED = 2,
    XLR_STATE_MISSING_SYMBOL = 3,
    XLR_STATE_INCOMPATIBLE = 4,
    XLR_STATE_DUPLICATE = 5,
    XLR_STATE_NO_PLATFORM = 6, /* a BLAS or DNN plugin whose platform is not registered */
} xlr_state;

/* Makes a registry of the built-in plugins without loading any of them. `options` may be NULL. */
XLR_MUST_USE xlr_error *xlr_registry_create(const xlr_options *options, xlr_registry **registry);
void xlr_registry_destroy(xlr_registry *registry);
/* The plugin at `index`, or NULL past the last. */
xlr_plugin *xlr_registry_at(xlr_registry *registry, size_t index);
/* The plugin with this name, or NULL. */
xlr_plugin *xlr_registry_find(xlr_registry *registry, const char *name);

const char *xlr_plugin_name(const xlr_plugin *plugin);
xlr_kind xlr_plugin_kind(const xlr_plugin *plugin);
/* The name of the platform that the plugin is, or serves. */
const char *xlr_plugin_platform(const xlr_plugin *plugin);

/* Finds the library file that the plugin would load, and runs no vendor code. Free `*path` with free().
 * XLR_NOT_FOUND lists every place searched. */
XLR_MUST_USE xlr_error *xlr_plugin_locate(xlr_plugin *plugin, char **path);

/* The same for any library of ROCm, by its name without a version, such as "librccl.so". */
XLR_MUST_USE xlr_error *xlr_rocm_locate(const char *rocm_path, const char *library, char **path);

/* Visits every version of the library in every place, in the order of the search, until the visitor gives
 * true. A file may come more than once. `origin` is a constant, such as "LD_LIBRARY_PATH" or "ld.so.cache".
 */
typedef bool xlr_path_visitor(void *user, const char *path, const char *origin);
XLR_MUST_USE xlr_error *xlr_rocm_locate_all(const char *rocm_path, const char *library,
                                            xlr_path_visitor *visit, void *user);

/* These four load the plugin, once. */
xlr_state xlr_plugin_state(xlr_plugin *plugin);
const char *xlr_plugin_reason(xlr_plugin *plugin);  /* why it is not registered, or NULL */
const char *xlr_plugin_library(xlr_plugin *plugin); /* the vendor's library, or NULL */
const char *xlr_plugin_version(xlr_plugin *plugin); /* its version, or NULL; HIP starts its GPUs to answer */

const char *xlr_kind_name(xlr_kind kind);
const char *xlr_state_name(xlr_state state);

/* ---- Devices and their memory ---- */

typedef struct xlr_device xlr_device;
typedef struct xlr_buffer xlr_buffer;

typedef enum xlr_device_type {
    XLR_DEVICE_CPU = 0,
    XLR_DEVICE_GPU = 1,
    XLR_DEVICE_OTHER = 2,
} xlr_device_type;

typedef struct xlr_device_info {
    size_t size;
    const char *name;
    const char *target; /* such as "gfx90a:sramecc+:xnack-"; NULL off the rocm platform */
    const char *pci;    /* such as "0000:03:00.0", or NULL */
    xlr_device_type type;
    uint32_t compute_units; /* as the platform counts them: HIP counts pairs of CUs on RDNA */
    uint64_t memory_bytes;
} xlr_device_info;

/* A platform that works and has no device gives a count of 0, not an error. */
XLR_MUST_USE xlr_error *xlr_device_count(xlr_plugin *platform, size_t *count);
XLR_MUST_USE xlr_error *xlr_device_open(xlr_plugin *platform, size_t ordinal, xlr_device **device);
void xlr_device_close(xlr_device *device);
const xlr_device_info *xlr_device_get_info(const xlr_device *device);
XLR_MUST_USE xlr_error *xlr_device_free_memory(xlr_device *device, uint64_t *bytes);
/* Waits for the work queued on the device and reports its failure. */
XLR_MUST_USE xlr_error *xlr_synchronize(xlr_device *device);

XLR_MUST_USE xlr_error *xlr_buffer_create(xlr_device *device, size_t bytes, xlr_buffer **buffer);
void xlr_buffer_destroy(xlr_buffer *buffer);
/* Copies run in order with kernels. Those to and from the host are complete on return. */
XLR_MUST_USE xlr_error *xlr_buffer_write(xlr_buffer *to, size_t offset, const void *from, size_t bytes);
XLR_MUST_USE xlr_error *xlr_buffer_read(xlr_buffer *from, size_t offset, void *to, size_t bytes);
/* Between two different buffers: of one device, or on rocm of any two. A copy between devices goes straight
 * from one to the other where they allow it, and is complete on return. */
XLR_MUST_USE xlr_error *xlr_buffer_copy(xlr_buffer *to, size_t to_offset, xlr_buffer *from,
                                        size_t from_offset, size_t bytes);

/* Names a buffer to another process on the same machine, for as long as the buffer exists. */
typedef struct xlr_ipc_handle {
    uint64_t bytes;
    unsigned char opaque[120];
} xlr_ipc_handle;

XLR_MUST_USE xlr_error *xlr_buffer_export(xlr_buffer *buffer, xlr_ipc_handle *handle);
/* Destroying the imported buffer leaves the exported one as it is. */
XLR_MUST_USE xlr_error *xlr_buffer_import(xlr_device *device, const xlr_ipc_handle *handle,
                                          xlr_buffer **buffer);

/* ---- Kernels ---- */

typedef struct xlr_module xlr_module;

typedef struct xlr_code_object {
    const char *target; /* "gfx1100" or "gfx11-generic" */
    const void *data;   /* an AMDGPU ELF file */
    size_t bytes;
} xlr_code_object;

/* One set of kernels in the forms that platforms take. It must outlive the modules made from it. */
typedef struct xlr_program {
    size_t size;
    const char *source; /* OpenCL C, for the opencl platform */
    const xlr_code_object *objects;
    size_t object_count;
} xlr_program;

/* A kernel's argument: a buffer, or else `bytes` bytes at `value`. */
typedef struct xlr_arg {
    xlr_buffer *buffer;
    const void *value;
    size_t bytes;
} xlr_arg;

typedef struct xlr_launch {
    size_t size;
    const char *kernel;
    uint32_t groups[3];     /* 0 counts as 1 */
    uint32_t group_size[3]; /* 0 counts as 1 */
    const xlr_arg *args;
    size_t arg_count;
} xlr_launch;

/* On rocm, takes the device's own code, else its family's generic code, else fails with XLR_NO_CODE. */
XLR_MUST_USE xlr_error *xlr_module_load(xlr_device *device, const xlr_program *program, xlr_module **module);
void xlr_module_unload(xlr_module *module);
/* The target of the code object that was chosen, or NULL for a module built from source. */
const char *xlr_module_target(const xlr_module *module);
/* Queues a kernel. */
XLR_MUST_USE xlr_error *xlr_module_launch(xlr_module *module, const xlr_launch *launch);

/* ---- BLAS and DNN. Operations are queued like kernels; the result may not be one of the inputs. ---- */

typedef struct xlr_blas xlr_blas;
typedef struct xlr_dnn xlr_dnn;

typedef enum xlr_type {
    XLR_F32 = 0,
} xlr_type;

/* C = alpha op(A) op(B) + beta C on dense row-major matrices: op(A) is m x k, op(B) is k x n.
 * With beta 0, C is not read. */
typedef struct xlr_gemm {
    size_t size;
    xlr_type type;
    uint32_t m, n, k;
    double alpha, beta;
    uint32_t transpose_a, transpose_b; /* 0 or 1 */
} xlr_gemm;

/* Cross-correlation of x [batch, in_channels, height, width] with w [out_channels, in_channels, filter
 * height, filter width] into y [batch, out_channels, output height, output width]. Pairs are height, width.
 */
typedef struct xlr_conv2d {
    size_t size;
    xlr_type type;
    uint32_t batch, in_channels, out_channels;
    uint32_t input[2], filter[2], padding[2];
    uint32_t stride[2], dilation[2]; /* 0 counts as 1 */
} xlr_conv2d;

/* Each of `count` values becomes 0 with the probability `rate`, from 0 to below 1, and is otherwise divided
 * by 1 - rate. Which ones depends on the seed and on the plugin. */
typedef struct xlr_dropout {
    size_t size;
    xlr_type type;
    uint32_t count;
    double rate;
    uint64_t seed;
} xlr_dropout;

/* Uses the first registered BLAS plugin of the device's platform. */
XLR_MUST_USE xlr_error *xlr_blas_create(xlr_device *device, xlr_blas **blas);
void xlr_blas_destroy(xlr_blas *blas);
XLR_MUST_USE xlr_error *xlr_blas_gemm(xlr_blas *blas, const xlr_gemm *gemm, xlr_buffer *a, xlr_buffer *b,
                                      xlr_buffer *c);

/* Uses the first registered DNN plugin of the device's platform. */
XLR_MUST_USE xlr_error *xlr_dnn_create(xlr_device *device, xlr_dnn **dnn);
void xlr_dnn_destroy(xlr_dnn *dnn);
XLR_MUST_USE xlr_error *xlr_conv2d_output(const xlr_conv2d *conv, uint32_t output[2]);
XLR_MUST_USE xlr_error *xlr_dnn_conv2d(xlr_dnn *dnn, const xlr_conv2d *conv, xlr_buffer *x, xlr_buffer *w,
                                       xlr_buffer *y);
XLR_MUST_USE xlr_error *xlr_dnn_dropout(xlr_dnn *dnn, const xlr_dropout *dropout, xlr_buffer *x,
                                        xlr_buffer *y);

#ifdef __cplusplus
}
#endif
#endif
