/* What BLAS and DNN handles share: a plugin's handle on one device, used by one thread at a time. */
#ifndef XLR_CORE_CONTEXT_H
#define XLR_CORE_CONTEXT_H

#include "core/core.h"

struct xlri_context {
    xlr_device *device;
    xlr_plugin *plugin;
    void *handle;
    pthread_mutex_t lock;
};

/* Opens the first registered plugin of this kind for the device's platform. */
xlr_error *xlri_context_open(xlr_device *device, xlr_kind kind, struct xlri_context **context);
void xlri_context_close(struct xlri_context *context);

/* Brackets an operation. `leave` follows only an `enter` that succeeded, and hands `result` back. */
xlr_error *xlri_context_enter(struct xlri_context *context);
xlr_error *xlri_context_leave(struct xlri_context *context, xlr_error *result);

/* Checks that `buffer` is on the context's device and holds a tensor of this shape, which is not empty and
 * which the vendors' 32-bit indices can address. */
xlr_error *xlri_tensor_check(const struct xlri_context *context, const xlr_buffer *buffer, xlr_type type,
                             const uint32_t shape[4], const char *what);

#endif
