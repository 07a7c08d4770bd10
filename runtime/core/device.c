/* Devices and their memory. */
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

xlr_error *xlr_buffer_create(xlr_device *device, size_t bytes, xlr_buffer **buffer)
{
    XLR_REQUIRE(buffer);
    *buffer = NULL;
    XLR_REQUIRE(device);
    if (bytes == 0)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "a buffer needs at least one byte");
    xlr_buffer *made = malloc(sizeof *made);
    if (!made)
        return xlri_no_memory();
    *made = (xlr_buffer){.device = device, .bytes = bytes};
    xlr_error *error = XLR_DISPATCH(device->plugin, device->ops, allocate, device->handle, bytes, &made->memory);
    if (error)
        free(made);
    else
        *buffer = made;
    return error;
}

void xlr_buffer_destroy(xlr_buffer *buffer)
{
    if (buffer && buffer->device->ops->release)
        buffer->device->ops->release(buffer->device->handle, buffer->memory);
    free(buffer);
}

xlr_error *xlri_buffer_check(const xlr_buffer *buffer, const xlr_device *device, size_t offset, size_t bytes,
                             const char *what)
{
    if (!buffer)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "buffer %s is NULL", what);
    if (buffer->device != device)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "buffer %s is on another device", what);
    if (offset > buffer->bytes || bytes > buffer->bytes - offset)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "buffer %s has %zu bytes, too few for %zu at offset %zu", what,
                         buffer->bytes, bytes, offset);
    return NULL;
}

xlr_error *xlr_buffer_write(xlr_buffer *to, size_t offset, const void *from, size_t bytes)
{
    XLR_REQUIRE(to);
    XLR_REQUIRE(from);
    xlr_device *device = to->device;
    XLR_TRY(xlri_buffer_check(to, device, offset, bytes, "`to`"));
    if (bytes == 0)
        return NULL;
    return XLR_DISPATCH(device->plugin, device->ops, write, device->handle, to->memory, offset, from, bytes);
}

xlr_error *xlr_buffer_read(xlr_buffer *from, size_t offset, void *to, size_t bytes)
{
    XLR_REQUIRE(from);
    XLR_REQUIRE(to);
    xlr_device *device = from->device;
    XLR_TRY(xlri_buffer_check(from, device, offset, bytes, "`from`"));
    if (bytes == 0)
        return NULL;
    return XLR_DISPATCH(device->plugin, device->ops, read, device->handle, from->memory, offset, to, bytes);
}

xlr_error *xlr_buffer_copy(xlr_buffer *to, size_t to_offset, xlr_buffer *from, size_t from_offset, size_t bytes)
{
    XLR_REQUIRE(to);
    XLR_REQUIRE(from);
    xlr_device *device = to->device;
    XLR_TRY(xlri_buffer_check(to, device, to_offset, bytes, "`to`"));
    XLR_TRY(xlri_buffer_check(from, device, from_offset, bytes, "`from`"));
    if (to == from)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "a buffer cannot be copied onto itself");
    if (bytes == 0)
        return NULL;
    return XLR_DISPATCH(device->plugin, device->ops, copy, device->handle, to->memory, to_offset, from->memory,
                        from_offset, bytes);
}
