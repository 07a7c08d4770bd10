/* Device memory. */
#include "core/core.h"

/* Allocates, or with a handle imports. */
static xlr_error *make_buffer(xlr_device *device, size_t bytes, const xlr_ipc_handle *handle,
                              xlr_buffer **buffer)
{
    if (bytes == 0)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "a buffer needs at least one byte");
    xlr_buffer *made = malloc(sizeof *made);
    if (!made)
        return xlri_no_memory();
    *made = (xlr_buffer){.device = device, .bytes = bytes, .imported = handle};
    xlr_error *error =
        handle
            ? XLR_DISPATCH(device->plugin, device->ops, import_memory, device->handle, handle, &made->memory)
            : XLR_DISPATCH(device->plugin, device->ops, allocate, device->handle, bytes, &made->memory);
    if (error)
        free(made);
    else
        *buffer = made;
    return error;
}

xlr_error *xlr_buffer_create(xlr_device *device, size_t bytes, xlr_buffer **buffer)
{
    XLR_REQUIRE(buffer);
    *buffer = NULL;
    XLR_REQUIRE(device);
    return make_buffer(device, bytes, NULL, buffer);
}

xlr_error *xlr_buffer_import(xlr_device *device, const xlr_ipc_handle *handle, xlr_buffer **buffer)
{
    XLR_REQUIRE(buffer);
    *buffer = NULL;
    XLR_REQUIRE(device);
    XLR_REQUIRE(handle);
    return make_buffer(device, (size_t)handle->bytes, handle, buffer);
}

void xlr_buffer_destroy(xlr_buffer *buffer)
{
    if (!buffer)
        return;
    const xlr_platform_ops *ops = buffer->device->ops;
    void (*release)(void *, void *) = buffer->imported ? ops->release_import : ops->release;
    if (release)
        release(buffer->device->handle, buffer->memory);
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
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "buffer %s has %zu bytes, too few for %zu at offset %zu",
                         what, buffer->bytes, bytes, offset);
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

xlr_error *xlr_buffer_copy(xlr_buffer *to, size_t to_offset, xlr_buffer *from, size_t from_offset,
                           size_t bytes)
{
    XLR_REQUIRE(to);
    XLR_REQUIRE(from);
    xlr_device *device = to->device;
    XLR_TRY(xlri_buffer_check(to, device, to_offset, bytes, "`to`"));
    XLR_TRY(xlri_buffer_check(from, from->device, from_offset, bytes, "`from`"));
    if (from->device->plugin != device->plugin)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "the buffers are on different platforms");
    if (to == from)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "a buffer cannot be copied onto itself");
    if (bytes == 0)
        return NULL;
    if (from->device != device)
        return XLR_DISPATCH(device->plugin, device->ops, copy_peer, device->handle, to->memory, to_offset,
                            from->device->handle, from->memory, from_offset, bytes);
    return XLR_DISPATCH(device->plugin, device->ops, copy, device->handle, to->memory, to_offset,
                        from->memory, from_offset, bytes);
}

xlr_error *xlr_buffer_export(xlr_buffer *buffer, xlr_ipc_handle *handle)
{
    XLR_REQUIRE(buffer);
    XLR_REQUIRE(handle);
    xlr_device *device = buffer->device;
    *handle = (xlr_ipc_handle){.bytes = buffer->bytes};
    return XLR_DISPATCH(device->plugin, device->ops, export_memory, device->handle, buffer->memory, handle);
}
