/* The rocm platform: devices, memory and kernels through HIP. */
#include "plugins/builtin.h"
#include "plugins/rocm/hip.h"
#include "plugins/rocm/target.h"

#include <stdio.h>

struct device {
    const struct hip *hip;
    int ordinal;
    struct hip_properties properties;
    char pci[sizeof "ffffffff:ff:ff.0"];
};

static xlr_error *device_count(void *state, size_t *count)
{
    const struct hip *hip = state;
    int found = 0;
    xlr_error *init = HIP_CALL(hip, hipInit, 0);
    xlr_error *error = HIP_CALL(hip, hipGetDeviceCount, &found);
    /* Without a GPU, hipInit gives 0, 100 or 101 depending on the release; the count gives 100 in all. */
    if (xlr_error_code(error) == XLR_NO_DEVICE) {
        xlr_error_free(init);
        xlr_error_free(error);
        *count = 0;
        return NULL;
    }
    if (init) {
        xlr_error_free(error);
        return init;
    }
    *count = !error && found > 0 ? (size_t)found : 0;
    return error;
}

static xlr_error *open_device(void *state, size_t ordinal, void **handle, xlr_device_info *info)
{
    struct device *device = calloc(1, sizeof *device);
    if (!device)
        return xlri_no_memory();
    device->hip = state;
    device->ordinal = (int)ordinal;
    const struct hip_properties *properties = &device->properties;
    xlr_error *error = xlri_hip_properties(device->hip, device->ordinal, &device->properties);
    if (error) {
        free(device);
        return error;
    }
    snprintf(device->pci, sizeof device->pci, "%04x:%02x:%02x.0", (unsigned)properties->pci_domain,
             (unsigned)properties->pci_bus & 0xff, (unsigned)properties->pci_device & 0x1f);
    info->name = properties->name;
    info->target = properties->target;
    info->pci = device->pci;
    info->type = XLR_DEVICE_GPU;
    info->compute_units = (uint32_t)properties->compute_units;
    info->memory_bytes = properties->memory_bytes;
    *handle = device;
    return NULL;
}

/* HIP's current device belongs to the thread, so every operation sets it. */
static xlr_error *activate(void *handle)
{
    const struct device *device = handle;
    return HIP_CALL(device->hip, hipSetDevice, device->ordinal);
}

static const struct hip *hip_of(const void *handle)
{
    return ((const struct device *)handle)->hip;
}

static xlr_error *synchronize(void *device)
{
    XLR_TRY(activate(device));
    return HIP_CALL(hip_of(device), hipDeviceSynchronize, );
}

static xlr_error *allocate(void *device, size_t bytes, void **memory)
{
    XLR_TRY(activate(device));
    return HIP_CALL(hip_of(device), hipMalloc, memory, bytes);
}

static void release(void *device, void *memory)
{
    xlr_error_free(activate(device));
    XLR_CALL(hip_of(device), hipFree, memory);
}

static xlr_error *transfer(void *device, void *to, const void *from, size_t bytes, int direction)
{
    XLR_TRY(activate(device));
    return HIP_CALL(hip_of(device), hipMemcpy, to, from, bytes, direction);
}

static xlr_error *write_memory(void *device, void *to, size_t offset, const void *from, size_t bytes)
{
    return transfer(device, (char *)to + offset, from, bytes, HIP_HOST_TO_DEVICE);
}

static xlr_error *read_memory(void *device, void *from, size_t offset, void *to, size_t bytes)
{
    return transfer(device, to, (char *)from + offset, bytes, HIP_DEVICE_TO_HOST);
}

static xlr_error *copy_memory(void *device, void *to, size_t to_offset, void *from, size_t from_offset,
                              size_t bytes)
{
    return transfer(device, (char *)to + to_offset, (char *)from + from_offset, bytes, HIP_DEVICE_TO_DEVICE);
}

static xlr_error *free_memory(void *device, uint64_t *bytes)
{
    size_t available = 0;
    size_t total = 0;
    XLR_TRY(activate(device));
    XLR_TRY(HIP_CALL_IF_PRESENT(hip_of(device), hipMemGetInfo, &available, &total));
    *bytes = available;
    return NULL;
}

/* Where access cannot be had, HIP copies through the host. */
static xlr_error *reach_peer(const struct device *device, const struct device *peer)
{
    const struct hip *hip = device->hip;
    int can = 0;
    if (device->ordinal == peer->ordinal)
        return NULL;
    XLR_TRY(HIP_CALL_IF_PRESENT(hip, hipDeviceCanAccessPeer, &can, device->ordinal, peer->ordinal));
    int status = can && hip->hipDeviceEnablePeerAccess
                     ? XLR_CALL(hip, hipDeviceEnablePeerAccess, peer->ordinal, 0)
                     : 0;
    return xlri_hip_check(hip, "hipDeviceEnablePeerAccess",
                          status == HIP_PEER_ACCESS_ALREADY_ENABLED ? 0 : status);
}

static xlr_error *copy_peer(void *to_device, void *to, size_t to_offset, void *from_device, void *from,
                            size_t from_offset, size_t bytes)
{
    const struct device *target = to_device;
    const struct device *source = from_device;
    XLR_TRY(synchronize(to_device));
    XLR_TRY(activate(from_device));
    XLR_TRY(reach_peer(source, target));
    XLR_TRY(HIP_CALL_IF_PRESENT(source->hip, hipMemcpyPeer, (char *)to + to_offset, target->ordinal,
                                (char *)from + from_offset, source->ordinal, bytes));
    return synchronize(from_device);
}

static xlr_error *export_memory(void *device, void *memory, xlr_ipc_handle *handle)
{
    XLR_TRY(activate(device));
    return HIP_CALL_IF_PRESENT(hip_of(device), hipIpcGetMemHandle, (struct hip_ipc_handle *)handle->opaque,
                               memory);
}

static xlr_error *import_memory(void *device, const xlr_ipc_handle *handle, void **memory)
{
    const struct hip_ipc_handle *name = (const struct hip_ipc_handle *)handle->opaque;
    XLR_TRY(activate(device));
    xlr_error *error = HIP_CALL_IF_PRESENT(hip_of(device), hipIpcOpenMemHandle, memory, *name, HIP_IPC_LAZY_PEER_ACCESS);
    if (xlr_error_vendor_code(error) != HIP_INVALID_VALUE)
        return error;
    xlr_error_free(error);
    return HIP_CALL(hip_of(device), hipIpcOpenMemHandle, memory, *name, HIP_OLD_IPC_LAZY_PEER_ACCESS);
}

static void release_import(void *device, void *memory)
{
    xlr_error_free(activate(device));
    xlr_error_free(HIP_CALL_IF_PRESENT(hip_of(device), hipIpcCloseMemHandle, memory));
}

static xlr_error *load_module(void *handle, const xlr_program *program, void **module, const char **chosen)
{
    const struct device *device = handle;
    const xlr_host *host = device->hip->vendor.host;
    const char *target = device->properties.target;
    bool generic = false;
    const xlr_code_object *code = xlri_target_choose(program, target, &generic);
    if (!code)
        return host->error(XLR_NO_CODE, 0, "no kernel for this target: there is no code for %s or its family",
                           target);
    XLR_TRY(activate(handle));
    *chosen = code->target;
    int status = XLR_CALL(device->hip, hipModuleLoadData, module, code->data);
    if (generic &&
        (status == HIP_INVALID_IMAGE || status == HIP_NO_BINARY_FOR_GPU || status == HIP_INVALID_KERNEL_FILE))
        return host->error(
            XLR_NO_CODE, status,
            "no kernel for this target: there is no code for %s, and this HIP refuses %s code for it", target,
            code->target);
    return xlri_hip_check(device->hip, "hipModuleLoadData", status);
}

static void unload_module(void *device, void *module)
{
    xlr_error_free(activate(device));
    XLR_CALL(hip_of(device), hipModuleUnload, module);
}

static xlr_error *launch_kernel(void *device, void *module, const xlr_launch *launch)
{
    const struct hip *hip = hip_of(device);
    void *function = NULL;
    XLR_TRY(activate(device));
    XLR_TRY(HIP_CALL(hip, hipModuleGetFunction, &function, module, launch->kernel));
    XLR_AUTO_FREE void **args = (void **)calloc(launch->arg_count + 1, sizeof *args);
    if (!args)
        return xlri_no_memory();
    for (size_t i = 0; i < launch->arg_count; i++)
        args[i] = (void *)launch->args[i].value;
    const uint32_t *groups = launch->groups;
    const uint32_t *size = launch->group_size;
    return HIP_CALL(hip, hipModuleLaunchKernel, function, groups[0], groups[1], groups[2], size[0], size[1],
                    size[2], 0, NULL, args, NULL);
}

static const xlr_platform_ops OPS = {
    .size = sizeof OPS,
    .device_count = device_count,
    .open = open_device,
    .close = free,
    .activate = activate,
    .synchronize = synchronize,
    .allocate = allocate,
    .release = release,
    .write = write_memory,
    .read = read_memory,
    .copy = copy_memory,
    .load_module = load_module,
    .unload_module = unload_module,
    .launch = launch_kernel,
    .free_memory = free_memory,
    .copy_peer = copy_peer,
    .export_memory = export_memory,
    .import_memory = import_memory,
    .release_import = release_import,
};

const xlr_plugin_desc xlri_rocm_plugin = {
    .size = sizeof(xlr_plugin_desc),
    .abi = XLR_PLUGIN_ABI,
    .kind = XLR_KIND_PLATFORM,
    .name = "rocm",
    .ops = &OPS,
    .locate = xlri_hip_locate,
    .load = xlri_hip_load,
    .unload = free,
    .describe = xlri_hip_describe,
};
