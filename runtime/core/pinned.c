/* Host memory that a device can reach. */
#include "core/core.h"

struct xlr_pinned {
    struct xlri_handle head;
    xlr_device *device;
    void *handle, *data;
};

static void finish_pinned(void *object)
{
    const xlr_pinned *pinned = object;
    if (pinned->device->ops->release_pinned)
        pinned->device->ops->release_pinned(pinned->device->handle, pinned->handle, pinned->data);
}

xlr_error *xlr_pinned_create(xlr_device *device, size_t bytes, xlr_pinned **pinned)
{
    XLR_REQUIRE(pinned);
    *pinned = NULL;
    XLR_REQUIRE_HANDLE(device, XLRI_DEVICE);
    if (bytes == 0)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "pinned memory needs at least one byte");
    xlr_pinned *made = xlri_handle_new(XLRI_PINNED, sizeof *made, device);
    if (!made)
        return xlri_no_memory();
    made->device = device;
    return xlri_handle_deliver(made, XLR_ON(device, allocate_pinned, bytes, &made->handle, &made->data),
                               finish_pinned, (void *)pinned);
}

void xlr_pinned_destroy(xlr_pinned *pinned)
{
    xlri_handle_release(pinned, XLRI_PINNED);
}

void *xlr_pinned_data(const xlr_pinned *pinned)
{
    return xlri_is(pinned, XLRI_PINNED) ? pinned->data : NULL;
}
