/* Dropout on MIOpen. */
#include "plugins/miopen/miopen.h"

struct plan {
    const struct miopen_dnn *dnn;
    void *tensor, *dropout; /* descriptors */
    void *states, *mask;
};

static void release_plan(struct plan *plan)
{
    const struct miopen_dnn *dnn = plan->dnn;
    if (plan->tensor)
        XLR_CALL(dnn->api, miopenDestroyTensorDescriptor, plan->tensor);
    if (plan->dropout)
        XLR_CALL(dnn->api, miopenDestroyDropoutDescriptor, plan->dropout);
    if (plan->states)
        dnn->platform->release(dnn->device, plan->states);
    if (plan->mask)
        dnn->platform->release(dnn->device, plan->mask);
}

/* Seeding the generators is slow, and MIOpen uses one for each element, in groups, up to a limit. */
static xlr_error *states_size(const struct miopen_dnn *dnn, uint32_t count, size_t *bytes)
{
    enum {
        GROUP = 256,
        MOST_STATE_BYTES = 64
    };
    XLR_TRY(MIOPEN_CALL(dnn->api, miopenDropoutGetStatesSize, dnn->handle, bytes));
    size_t enough = ((size_t)count + GROUP - 1) / GROUP * GROUP * MOST_STATE_BYTES;
    *bytes = enough < *bytes ? enough : *bytes;
    return NULL;
}

xlr_error *xlri_miopen_dropout(void *handle, const xlr_dropout *dropout, void *x, void *y)
{
    const struct miopen_dnn *dnn = handle;
    const struct miopen *api = dnn->api;
    if (!api->miopenCreateDropoutDescriptor || !api->miopenDestroyDropoutDescriptor ||
        !api->miopenDropoutGetStatesSize || !api->miopenSetDropoutDescriptor || !api->miopenDropoutForward)
        return api->vendor.host->error(XLR_UNIMPLEMENTED, 0, "this MIOpen has no dropout");
    __attribute__((cleanup(release_plan))) struct plan plan = {.dnn = dnn};
    size_t bytes = 0;
    XLR_TRY(states_size(dnn, dropout->count, &bytes));
    XLR_TRY(dnn->platform->allocate(dnn->device, bytes, &plan.states));
    XLR_TRY(dnn->platform->allocate(dnn->device, dropout->count, &plan.mask));
    XLR_TRY(MIOPEN_CALL(api, miopenCreateTensorDescriptor, &plan.tensor));
    XLR_TRY(MIOPEN_CALL(api, miopenSet4dTensorDescriptor, plan.tensor, MIOPEN_FLOAT, 1, 1, 1,
                        (int)dropout->count));
    XLR_TRY(MIOPEN_CALL(api, miopenCreateDropoutDescriptor, &plan.dropout));
    XLR_TRY(MIOPEN_CALL(api, miopenSetDropoutDescriptor, plan.dropout, dnn->handle, (float)dropout->rate,
                        plan.states, bytes, dropout->seed, false, false, MIOPEN_RNG_XORWOW));
    XLR_TRY(MIOPEN_CALL(api, miopenDropoutForward, dnn->handle, plan.dropout, plan.tensor, plan.tensor, x,
                        plan.tensor, y, plan.mask, dropout->count));
    return dnn->platform->synchronize(dnn->device);
}
