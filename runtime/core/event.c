/* Events. */
#include "core/core.h"

struct xlr_event {
    struct xlri_handle head;
    xlr_device *device;
    void *handle;
    pthread_mutex_t lock; /* held while it is recorded */
    atomic_bool recorded;
};

static void finish_event(void *object)
{
    xlr_event *event = object;
    if (event->device->ops->destroy_event)
        event->device->ops->destroy_event(event->device->handle, event->handle);
    pthread_mutex_destroy(&event->lock);
}

xlr_error *xlr_event_create(xlr_device *device, xlr_event **event)
{
    XLR_REQUIRE(event);
    *event = NULL;
    XLR_REQUIRE_HANDLE(device, XLRI_DEVICE);
    xlr_event *made = xlri_handle_new(XLRI_EVENT, sizeof *made, device);
    if (!made)
        return xlri_no_memory();
    made->device = device;
    xlr_error *error = XLR_ON(device, create_event, &made->handle);
    if (!error)
        pthread_mutex_init(&made->lock, NULL);
    return xlri_handle_deliver(made, error, finish_event, (void *)event);
}

void xlr_event_destroy(xlr_event *event)
{
    xlri_handle_release(event, XLRI_EVENT);
}

xlr_error *xlr_event_record(xlr_event *event, xlr_stream *stream)
{
    XLR_REQUIRE_HANDLE(event, XLRI_EVENT);
    void *queue = NULL;
    XLR_TRY(xlri_stream_lower(stream, event->device, &queue));
    pthread_mutex_lock(&event->lock);
    xlr_error *error = XLR_ON(event->device, record_event, event->handle, queue);
    if (!error)
        event->recorded = true;
    pthread_mutex_unlock(&event->lock);
    return error;
}

xlr_error *xlr_stream_wait(xlr_stream *stream, xlr_event *event)
{
    XLR_REQUIRE_HANDLE(event, XLRI_EVENT);
    void *queue = NULL;
    XLR_TRY(xlri_stream_lower(stream, event->device, &queue));
    return event->recorded ? XLR_ON(event->device, queue_wait, queue, event->handle) : NULL;
}

xlr_error *xlr_event_synchronize(xlr_event *event)
{
    XLR_REQUIRE_HANDLE(event, XLRI_EVENT);
    return event->recorded ? XLR_ON(event->device, synchronize_event, event->handle) : NULL;
}

xlr_error *xlr_event_query(xlr_event *event, bool *done)
{
    XLR_REQUIRE_HANDLE(event, XLRI_EVENT);
    XLR_REQUIRE(done);
    *done = !event->recorded;
    return *done ? NULL : XLR_ON(event->device, query_event, event->handle, done);
}

xlr_error *xlr_event_elapsed(xlr_event *start, xlr_event *end, double *seconds)
{
    XLR_REQUIRE_HANDLE(start, XLRI_EVENT);
    XLR_REQUIRE_HANDLE(end, XLRI_EVENT);
    XLR_REQUIRE(seconds);
    if (start->device != end->device || !start->recorded || !end->recorded)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "both events must have been recorded, on one device");
    XLR_TRY(xlr_event_synchronize(start));
    XLR_TRY(xlr_event_synchronize(end));
    return XLR_ON(start->device, elapsed, start->handle, end->handle, seconds);
}
