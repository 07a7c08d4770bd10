/* The BLAS plugin of the rocm platform. */
#include "plugins/rocblas/rocblas.h"

#include "plugins/builtin.h"
#include "plugins/rocm/hip.h"

#define LIBRARY "librocblas.so"
#define ROCBLAS_CALL(api, function, ...) check(api, #function, XLR_CALL(api, function, __VA_ARGS__))

#define NEEDED(function) XLR_SYMBOL(struct rocblas, function),
#define OPTIONAL(function) XLR_OPTIONAL_SYMBOL(struct rocblas, function),
static const struct xlri_symbol SYMBOLS[] = {ROCBLAS_FUNCTIONS(NEEDED, OPTIONAL){0}};

struct blas {
    const struct rocblas *api;
    void *handle;
};

static xlr_error *check(const struct rocblas *api, const char *call, int status)
{
    if (status == 0)
        return NULL;
    const char *name = api->rocblas_status_to_string ? api->rocblas_status_to_string(status) : NULL;
    return api->vendor.host->error(status == ROCBLAS_MEMORY_ERROR ? XLR_OUT_OF_MEMORY : XLR_VENDOR_ERROR,
                                   status, "%s returned %s (%d)", call, name ? name : "an error", status);
}

static xlr_error *locate(const xlr_host *host, char **path)
{
    return xlr_rocm_locate(host->rocm_path, LIBRARY, path);
}

static xlr_error *load(const xlr_host *host, void **state)
{
    return xlri_hip_open_client(host, LIBRARY, SYMBOLS, sizeof(struct rocblas), state);
}

static void describe(void *state)
{
    const struct rocblas *api = state;
    /* rocBLAS refuses a buffer that is too short, and the version is then left unknown. */
    char version[256] = {0};
    if (api->rocblas_get_version_string &&
        XLR_CALL(api, rocblas_get_version_string, version, sizeof version - 1) == 0) {
        char *end = version;
        size_t parts[3];
        for (size_t i = 0; i < XLR_COUNT(parts); i++)
            parts[i] = strtoul(end + (*end == '.'), &end, 10);
        xlri_vendor_version(&api->vendor, parts[0], parts[1], parts[2]);
    }
}

static xlr_error *create(void *state, const xlr_platform_ops *platform, void *device, void **handle)
{
    (void)platform;
    (void)device;
    struct blas *blas = calloc(1, sizeof *blas);
    if (!blas)
        return xlri_no_memory();
    blas->api = state;
    xlr_error *error = ROCBLAS_CALL(blas->api, rocblas_create_handle, &blas->handle);
    if (error)
        free(blas);
    else
        *handle = blas;
    return error;
}

static void destroy(void *handle)
{
    struct blas *blas = handle;
    XLR_CALL(blas->api, rocblas_destroy_handle, blas->handle);
    free(blas);
}

static xlr_error *gemm(void *handle, const xlr_gemm *shape, void *a, void *b, void *c)
{
    const struct blas *blas = handle;
    const int m = (int)shape->m;
    const int n = (int)shape->n;
    const int k = (int)shape->k;
    const float alpha = (float)shape->alpha;
    const float beta = (float)shape->beta;
    /* rocBLAS is column-major, and a row-major A B is a column-major B A. */
    const int first = shape->transpose_b ? ROCBLAS_TRANSPOSED : ROCBLAS_AS_IS;
    const int second = shape->transpose_a ? ROCBLAS_TRANSPOSED : ROCBLAS_AS_IS;
    const int ldb = shape->transpose_b ? k : n;
    const int lda = shape->transpose_a ? m : k;
    if (shape->type == XLR_F32)
        return ROCBLAS_CALL(blas->api, rocblas_sgemm, blas->handle, first, second, n, m, k, &alpha, b, ldb, a,
                            lda, &beta, c, n);
    XLR_NEED(blas->api, rocblas_gemm_ex);
    return ROCBLAS_CALL(blas->api, rocblas_gemm_ex, blas->handle, first, second, n, m, k, &alpha, b,
                        ROCBLAS_HALF, ldb, a, ROCBLAS_HALF, lda, &beta, c, ROCBLAS_HALF, n, c, ROCBLAS_HALF,
                        n, ROCBLAS_FLOAT, 0, 0, 0);
}

static xlr_error *set_stream(void *handle, void *stream)
{
    const struct blas *blas = handle;
    XLR_NEED(blas->api, rocblas_set_stream);
    return ROCBLAS_CALL(blas->api, rocblas_set_stream, blas->handle, stream);
}

static const xlr_blas_ops OPS = {.size = sizeof OPS,
                                 .create = create,
                                 .destroy = destroy,
                                 .gemm = gemm,
                                 .set_stream = set_stream,
                                 .types = 1U << XLR_F16};

const xlr_plugin_desc xlri_rocblas_plugin = {
    .size = sizeof(xlr_plugin_desc),
    .abi = XLR_PLUGIN_ABI,
    .kind = XLR_KIND_BLAS,
    .name = "rocblas",
    .platform = "rocm",
    .ops = &OPS,
    .locate = locate,
    .load = load,
    .unload = free,
    .describe = describe,
};
