#include "core/context.h"

#include <string.h>

static xlr_error *choose(const xlr_device *device, xlr_kind kind, xlr_plugin **chosen)
{
    const char *platform = device->plugin->desc.name;
    xlr_plugin *refused = NULL;
    for (size_t i = 0; (*chosen = xlr_registry_at(device->plugin->registry, i)); i++) {
        if ((*chosen)->desc.kind != kind || strcmp((*chosen)->desc.platform, platform) != 0)
            continue;
        if (xlr_plugin_state(*chosen) == XLR_STATE_REGISTERED)
            return NULL;
        if (!refused)
            refused = *chosen;
    }
    if (!refused)
        return xlri_fail(XLR_UNIMPLEMENTED, 0, "the %s platform has no %s plugin", platform,
                         xlr_kind_name(kind));
    *chosen = refused;
    return xlri_plugin_require(refused);
}

static xlr_error *activate(const xlr_device *device)
{
    return device->ops->activate ? device->ops->activate(device->handle) : NULL;
}

xlr_error *xlri_context_open(xlr_device *device, xlr_kind kind, struct xlri_context **context)
{
    xlr_plugin *plugin = NULL;
    XLR_TRY(choose(device, kind, &plugin));
    XLR_TRY(activate(device));
    struct xlri_context *made = calloc(1, sizeof *made);
    if (!made)
        return xlri_no_memory();
    /* Both tables begin with `create` and `destroy`, so either member of the union serves. */
    xlr_error *error = XLR_DISPATCH(plugin, &plugin->ops.blas, create, plugin->data, device->ops,
                                    device->handle, &made->handle);
    if (error) {
        free(made);
        return error;
    }
    made->device = device;
    made->plugin = plugin;
    pthread_mutex_init(&made->lock, NULL);
    *context = made;
    return NULL;
}

void xlri_context_close(struct xlri_context *context)
{
    if (!context)
        return;
    xlr_error_free(activate(context->device));
    if (context->plugin->ops.blas.destroy)
        context->plugin->ops.blas.destroy(context->handle);
    pthread_mutex_destroy(&context->lock);
    free(context);
}

xlr_error *xlri_context_enter(struct xlri_context *context)
{
    XLR_TRY(activate(context->device));
    pthread_mutex_lock(&context->lock);
    return NULL;
}

xlr_error *xlri_context_leave(struct xlri_context *context, xlr_error *result)
{
    pthread_mutex_unlock(&context->lock);
    return result;
}

xlr_error *xlri_tensor_check(const struct xlri_context *context, const xlr_buffer *buffer, xlr_type type,
                             const uint32_t shape[4], const char *what)
{
    if (type != XLR_F32)
        return xlri_fail(XLR_UNIMPLEMENTED, 0, "libxlr %s does not know element type %d", XLR_VERSION,
                         (int)type);
    uint64_t elements = 1;
    for (int axis = 0; axis < 4; axis++) {
        elements *= shape[axis];
        if (elements == 0 || elements > INT32_MAX)
            return xlri_fail(XLR_INVALID_ARGUMENT, 0, "%s must have between 1 and %d elements", what,
                             INT32_MAX);
    }
    return xlri_buffer_check(buffer, context->device, 0, (size_t)elements * sizeof(float), what);
}
