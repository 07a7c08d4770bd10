/* An outside plugin: a platform with one device in the host's memory, and a BLAS plugin for it.
 *
 *     cc -shared -fPIC $(pkg-config --cflags xlr) plugin.c -o example.so
 *     XLR_PLUGIN_PATH=example.so rocm-doctor devices --test */
#include <stdlib.h>
#include <string.h>
#include <xlr/plugin.h>

/* The state is the host, through which a plugin makes its errors. */
static xlr_error *load(const xlr_host *host, void **state)
{
    host->identify(host, NULL, "1.0");
    *state = (void *)host;
    return NULL;
}

static xlr_error *device_count(void *state, size_t *count)
{
    (void)state;
    *count = 1;
    return NULL;
}

static xlr_error *open_device(void *state, size_t ordinal, void **device, xlr_device_info *info)
{
    (void)ordinal;
    *device = state;
    info->name = "example device";
    info->type = XLR_DEVICE_CPU;
    return NULL;
}

static xlr_error *synchronize(void *device)
{
    (void)device;
    return NULL;
}

static xlr_error *allocate(void *device, size_t bytes, void **memory)
{
    *memory = malloc(bytes);
    return *memory ? NULL
                   : ((const xlr_host *)device)->error(XLR_OUT_OF_MEMORY, 0, "no room for %zu bytes", bytes);
}

static void release(void *device, void *memory)
{
    (void)device;
    free(memory);
}

static xlr_error *write_memory(void *device, void *to, size_t offset, const void *from, size_t bytes)
{
    memcpy((char *)to + offset, from, bytes);
    return synchronize(device);
}

static xlr_error *read_memory(void *device, void *from, size_t offset, void *to, size_t bytes)
{
    return write_memory(device, to, 0, (char *)from + offset, bytes);
}

static xlr_error *create(void *state, const xlr_platform_ops *platform, void *device, void **handle)
{
    (void)platform;
    (void)device;
    *handle = state;
    return NULL;
}

static xlr_error *gemm(void *handle, const xlr_gemm *shape, void *a, void *b, void *c)
{
    if (shape->transpose_a || shape->transpose_b || shape->beta != 0)
        return ((const xlr_host *)handle)->error(XLR_UNIMPLEMENTED, 0, "the example has only plain products");
    for (size_t cell = 0; cell < (size_t)shape->m * shape->n; cell++) {
        double sum = 0;
        for (size_t i = 0; i < shape->k; i++)
            sum += ((float *)a)[(cell / shape->n * shape->k) + i] *
                   ((float *)b)[(i * shape->n) + (cell % shape->n)];
        ((float *)c)[cell] = (float)(shape->alpha * sum);
    }
    return NULL;
}

const xlr_plugin_desc *const *xlr_plugin_entry(uint32_t abi)
{
    static const xlr_platform_ops platform_ops = {
        sizeof(xlr_platform_ops), device_count,       open_device,           .synchronize = synchronize,
        .allocate = allocate,     .release = release, .write = write_memory, .read = read_memory};
    static const xlr_blas_ops blas_ops = {sizeof(xlr_blas_ops), create, .gemm = gemm};
    static const xlr_plugin_desc platform = {sizeof(xlr_plugin_desc), XLR_PLUGIN_ABI,
                                             XLR_KIND_PLATFORM,       "example",
                                             .ops = &platform_ops,    .load = load};
    static const xlr_plugin_desc blas = {sizeof(xlr_plugin_desc),
                                         XLR_PLUGIN_ABI,
                                         XLR_KIND_BLAS,
                                         "example-blas",
                                         "example",
                                         &blas_ops,
                                         .load = load};
    static const xlr_plugin_desc *const all[] = {&platform, &blas, NULL};
    (void)abi;
    return all;
}
