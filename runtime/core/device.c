/* Devices. */
#include "core/core.h"

xlr_error *xlr_device_count(xlr_plugin *platform, size_t *count)
{
    XLR_REQUIRE(count);
    *count = 0;
    XLR_REQUIRE(platform);
    if (platform->desc.kind != XLR_KIND_PLATFORM)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "the %s plugin is not a platform", platform->desc.name);
    XLR_TRY(xlri_plugin_require(platform));
    return XLR_DISPATCH(platform, &platform->ops.platform, device_count, platform->data, count);
}

xlr_error *xlr_device_open(xlr_plugin *platform, size_t ordinal, xlr_device **device)
{
    XLR_REQUIRE(device);
    *device = NULL;
    XLR_REQUIRE(platform);
    size_t count = 0;
    XLR_TRY(xlr_device_count(platform, &count));
    if (ordinal >= count)
        return xlri_fail(XLR_NO_DEVICE, 0, "the %s platform has no device %zu: it has %zu",
                         platform->desc.name, ordinal, count);
    xlr_device *made = malloc(sizeof *made);
    if (!made)
        return xlri_no_memory();
    *made = (xlr_device){.plugin = platform, .ops = &platform->ops.platform, .info.size = sizeof made->info};
    xlr_error *error =
        XLR_DISPATCH(platform, made->ops, open, platform->data, ordinal, &made->handle, &made->info);
    if (error)
        free(made);
    else
        *device = made;
    return error;
}

void xlr_device_close(xlr_device *device)
{
    if (device && device->ops->close)
        device->ops->close(device->handle);
    free(device);
}

const xlr_device_info *xlr_device_get_info(const xlr_device *device)
{
    return device ? &device->info : NULL;
}

xlr_error *xlr_synchronize(xlr_device *device)
{
    XLR_REQUIRE(device);
    return XLR_DISPATCH(device->plugin, device->ops, synchronize, device->handle);
}

xlr_error *xlr_device_free_memory(xlr_device *device, uint64_t *bytes)
{
    XLR_REQUIRE(device);
    XLR_REQUIRE(bytes);
    return XLR_DISPATCH(device->plugin, device->ops, free_memory, device->handle, bytes);
}
