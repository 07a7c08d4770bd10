#include "core/context.h"

xlr_error *xlr_dnn_create(xlr_device *device, xlr_dnn **dnn)
{
    XLR_REQUIRE(dnn);
    *dnn = NULL;
    XLR_REQUIRE(device);
    struct xlri_context *context = NULL;
    xlr_error *error = xlri_context_open(device, XLR_KIND_DNN, &context);
    *dnn = (xlr_dnn *)context;
    return error;
}

void xlr_dnn_destroy(xlr_dnn *dnn)
{
    xlri_context_close((struct xlri_context *)dnn);
}

static xlr_error *import_conv(const xlr_conv2d *conv, xlr_conv2d *ours, uint32_t output[2])
{
    XLR_TRY(xlri_import(ours, sizeof *ours, conv, XLR_SIZE_THROUGH(xlr_conv2d, dilation), "xlr_conv2d"));
    for (int axis = 0; axis < 2; axis++) {
        const char *name = axis == 0 ? "height" : "width";
        ours->stride[axis] += ours->stride[axis] == 0;
        ours->dilation[axis] += ours->dilation[axis] == 0;
        uint64_t padded = ours->input[axis] + (2 * (uint64_t)ours->padding[axis]);
        if (ours->input[axis] == 0 || ours->filter[axis] == 0 || padded > INT32_MAX ||
            ours->stride[axis] > INT32_MAX || ours->dilation[axis] > INT32_MAX)
            return xlri_fail(XLR_INVALID_ARGUMENT, 0, "the convolution's %s is zero or too large", name);
        uint64_t reach = ((uint64_t)(ours->filter[axis] - 1) * ours->dilation[axis]) + 1;
        if (reach > padded)
            return xlri_fail(XLR_INVALID_ARGUMENT, 0, "the filter's %s exceeds that of the padded input",
                             name);
        output[axis] = (uint32_t)((padded - reach) / ours->stride[axis]) + 1;
    }
    return NULL;
}

xlr_error *xlr_conv2d_output(const xlr_conv2d *conv, uint32_t output[2])
{
    XLR_REQUIRE(output);
    xlr_conv2d ours;
    return import_conv(conv, &ours, output);
}

xlr_error *xlr_dnn_conv2d(xlr_dnn *dnn, const xlr_conv2d *conv, xlr_buffer *x, xlr_buffer *w, xlr_buffer *y)
{
    XLR_REQUIRE(dnn);
    struct xlri_context *context = (struct xlri_context *)dnn;
    xlr_conv2d c;
    uint32_t output[2] = {0};
    XLR_TRY(import_conv(conv, &c, output));
    XLR_TRY(xlri_tensor_check(context, x, c.type,
                              (uint32_t[]){c.batch, c.in_channels, c.input[0], c.input[1]}, "x"));
    XLR_TRY(xlri_tensor_check(context, w, c.type,
                              (uint32_t[]){c.out_channels, c.in_channels, c.filter[0], c.filter[1]}, "w"));
    XLR_TRY(xlri_tensor_check(context, y, c.type, (uint32_t[]){c.batch, c.out_channels, output[0], output[1]},
                              "y"));
    if (y == x || y == w)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "y may not be x or w");
    XLR_TRY(xlri_context_enter(context));
    return xlri_context_leave(context,
                              XLR_DISPATCH(context->plugin, &context->plugin->ops.dnn, conv2d,
                                           context->handle, &c, output, x->memory, w->memory, y->memory));
}

xlr_error *xlr_dnn_dropout(xlr_dnn *dnn, const xlr_dropout *dropout, xlr_buffer *x, xlr_buffer *y)
{
    XLR_REQUIRE(dnn);
    struct xlri_context *context = (struct xlri_context *)dnn;
    xlr_dropout ours;
    XLR_TRY(xlri_import(&ours, sizeof ours, dropout, XLR_SIZE_THROUGH(xlr_dropout, seed), "xlr_dropout"));
    XLR_TRY(xlri_tensor_check(context, x, ours.type, (uint32_t[]){1, 1, 1, ours.count}, "x"));
    XLR_TRY(xlri_tensor_check(context, y, ours.type, (uint32_t[]){1, 1, 1, ours.count}, "y"));
    if (!(ours.rate >= 0 && ours.rate < 1) || y == x)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "the rate must be from 0 to below 1, and y may not be x");
    XLR_TRY(xlri_context_enter(context));
    return xlri_context_leave(context, XLR_DISPATCH(context->plugin, &context->plugin->ops.dnn, dropout,
                                                    context->handle, &ours, x->memory, y->memory));
}
