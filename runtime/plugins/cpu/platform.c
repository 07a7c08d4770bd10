/* The cpu platform: host memory, for the reference operations. It runs no kernels. */
#include "core/util.h"
#include "plugins/builtin.h"

#include <string.h>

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
    info->name = "host reference";
    info->type = XLR_DEVICE_CPU;
    info->compute_units = 1;
    return NULL;
}

static xlr_error *synchronize(void *device)
{
    (void)device;
    return NULL;
}

static xlr_error *allocate(void *device, size_t bytes, void **memory)
{
    (void)device;
    *memory = malloc(bytes);
    return *memory ? NULL : xlri_no_memory();
}

static void release(void *device, void *memory)
{
    (void)device;
    free(memory);
}

static xlr_error *write_memory(void *device, void *to, size_t offset, const void *from, size_t bytes)
{
    (void)device;
    memcpy((char *)to + offset, from, bytes);
    return NULL;
}

static xlr_error *read_memory(void *device, void *from, size_t offset, void *to, size_t bytes)
{
    return write_memory(device, to, 0, (char *)from + offset, bytes);
}

static xlr_error *copy_memory(void *device, void *to, size_t to_offset, void *from, size_t from_offset,
                              size_t bytes)
{
    return write_memory(device, to, to_offset, (char *)from + from_offset, bytes);
}

static const xlr_platform_ops OPS = {
    .size = sizeof OPS,
    .device_count = device_count,
    .open = open_device,
    .synchronize = synchronize,
    .allocate = allocate,
    .release = release,
    .write = write_memory,
    .read = read_memory,
    .copy = copy_memory,
};

const xlr_plugin_desc xlri_cpu_plugin = {
    .size = sizeof(xlr_plugin_desc),
    .abi = XLR_PLUGIN_ABI,
    .kind = XLR_KIND_PLATFORM,
    .name = "cpu",
    .ops = &OPS,
};
