/* Convolution on MIOpen. */
#include "plugins/miopen/miopen.h"

/* What one convolution holds while it runs. */
struct plan {
    const struct miopen_dnn *dnn;
    void *x, *w, *y, *conv; /* descriptors */
    void *workspace;
    size_t workspace_bytes;
};

static void release_plan(struct plan *plan)
{
    const struct miopen *api = plan->dnn->api;
    void *tensors[] = {plan->x, plan->w, plan->y};
    for (size_t i = 0; i < XLR_COUNT(tensors); i++)
        if (tensors[i])
            XLR_CALL(api, miopenDestroyTensorDescriptor, tensors[i]);
    if (plan->conv)
        XLR_CALL(api, miopenDestroyConvolutionDescriptor, plan->conv);
    if (plan->workspace)
        plan->dnn->platform->release(plan->dnn->device, plan->workspace);
}

static xlr_error *describe_tensor(const struct miopen *api, void **tensor, uint32_t count, uint32_t channels,
                                  const uint32_t extent[2])
{
    XLR_TRY(MIOPEN_CALL(api, miopenCreateTensorDescriptor, tensor));
    return MIOPEN_CALL(api, miopenSet4dTensorDescriptor, *tensor, MIOPEN_FLOAT, (int)count, (int)channels,
                       (int)extent[0], (int)extent[1]);
}

static xlr_error *make_plan(struct plan *plan, const xlr_conv2d *conv, const uint32_t output[2])
{
    const struct miopen_dnn *dnn = plan->dnn;
    const struct miopen *api = dnn->api;
    XLR_TRY(describe_tensor(api, &plan->x, conv->batch, conv->in_channels, conv->input));
    XLR_TRY(describe_tensor(api, &plan->w, conv->out_channels, conv->in_channels, conv->filter));
    XLR_TRY(describe_tensor(api, &plan->y, conv->batch, conv->out_channels, output));
    XLR_TRY(MIOPEN_CALL(api, miopenCreateConvolutionDescriptor, &plan->conv));
    XLR_TRY(MIOPEN_CALL(api, miopenInitConvolutionDescriptor, plan->conv, MIOPEN_CONVOLUTION,
                        (int)conv->padding[0], (int)conv->padding[1], (int)conv->stride[0],
                        (int)conv->stride[1], (int)conv->dilation[0], (int)conv->dilation[1]));
    XLR_TRY(MIOPEN_CALL(api, miopenConvolutionForwardGetWorkSpaceSize, dnn->handle, plan->w, plan->x,
                        plan->conv, plan->y, &plan->workspace_bytes));
    if (plan->workspace_bytes == 0)
        return NULL;
    return dnn->platform->allocate(dnn->device, plan->workspace_bytes, &plan->workspace);
}

xlr_error *xlri_miopen_conv2d(void *handle, const xlr_conv2d *conv, const uint32_t output[2], void *x,
                              void *w, void *y)
{
    const struct miopen_dnn *dnn = handle;
    const struct miopen *api = dnn->api;
    __attribute__((cleanup(release_plan))) struct plan plan = {.dnn = dnn};
    XLR_TRY(make_plan(&plan, conv, output));

    /* The search is mandatory: it is also what compiles the kernels. */
    struct miopen_algorithm best = {0};
    int found = 0;
    XLR_TRY(MIOPEN_CALL(api, miopenFindConvolutionForwardAlgorithm, dnn->handle, plan.x, x, plan.w, w,
                        plan.conv, plan.y, y, 1, &found, &best, plan.workspace, plan.workspace_bytes, false));
    if (found < 1)
        return api->vendor.host->error(XLR_VENDOR_ERROR, 0,
                                       "miopenFindConvolutionForwardAlgorithm found no algorithm");

    const float one = 1;
    const float zero = 0;
    XLR_TRY(MIOPEN_CALL(api, miopenConvolutionForward, dnn->handle, &one, plan.x, x, plan.w, w, plan.conv,
                        best.id, &zero, plan.y, y, plan.workspace, plan.workspace_bytes));
    /* The workspace is released on return. */
    return dnn->platform->synchronize(dnn->device);
}
