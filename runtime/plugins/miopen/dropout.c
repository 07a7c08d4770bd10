/* Dropout on MIOpen. */
#include "plugins/miopen/miopen.h"

struct plan {
    const struct miopen *api;
    void *tensor, *dropout; /* descriptors */
};

static void release_plan(struct plan *plan)
{
    if (plan->tensor)
        XLR_CALL(plan->api, miopenDestroyTensorDescriptor, plan->tensor);
    if (plan->dropout)
        XLR_CALL(plan->api, miopenDestroyDropoutDescriptor, plan->dropout);
}

/* Seeding the generators is slow, and MIOpen uses one for each element, in groups, up to a limit. */
xlr_error *xlri_miopen_states_size(const struct miopen_dnn *dnn, size_t count, size_t *bytes)
{
    enum {
        GROUP = 256,
        MOST_STATE_BYTES = 64
    };
    const struct miopen *api = dnn->api;
    if (!api->miopenCreateDropoutDescriptor || !api->miopenDestroyDropoutDescriptor ||
        !api->miopenDropoutGetStatesSize || !api->miopenSetDropoutDescriptor || !api->miopenDropoutForward)
        return xlri_fail(XLR_UNIMPLEMENTED, 0, "this MIOpen has no dropout");
    XLR_TRY(MIOPEN_CALL(api, miopenDropoutGetStatesSize, dnn->handle, bytes));
    size_t enough = (count + GROUP - 1) / GROUP * GROUP * MOST_STATE_BYTES;
    *bytes = enough < *bytes ? enough : *bytes;
    return NULL;
}

xlr_error *xlri_miopen_describe_dropout(const struct miopen_dnn *dnn, double rate, uint64_t seed,
                                        void *states, size_t bytes, void **dropout)
{
    XLR_TRY(MIOPEN_CALL(dnn->api, miopenCreateDropoutDescriptor, dropout));
    return MIOPEN_CALL(dnn->api, miopenSetDropoutDescriptor, *dropout, dnn->handle, (float)rate, states,
                       bytes, seed, false, false, MIOPEN_RNG_XORWOW);
}

xlr_error *xlri_miopen_dropout(void *handle, const xlr_dropout *dropout, void *x, void *y)
{
    struct miopen_dnn *dnn = handle;
    const struct miopen *api = dnn->api;
    __attribute__((cleanup(release_plan))) struct plan plan = {api};
    size_t bytes = 0;
    XLR_TRY(xlri_miopen_states_size(dnn, dropout->count, &bytes));
    XLR_TRY(xlri_workspace_reserve(&dnn->workspace, bytes + dropout->count));
    char *states = dnn->workspace.memory;
    XLR_TRY(MIOPEN_CALL(api, miopenCreateTensorDescriptor, &plan.tensor));
    XLR_TRY(MIOPEN_CALL(api, miopenSet4dTensorDescriptor, plan.tensor, MIOPEN_FLOAT, 1, 1, 1,
                        (int)dropout->count));
    XLR_TRY(xlri_miopen_describe_dropout(dnn, dropout->rate, dropout->seed, states, bytes, &plan.dropout));
    return MIOPEN_CALL(api, miopenDropoutForward, dnn->handle, plan.dropout, plan.tensor, plan.tensor, x,
                       plan.tensor, y, states + bytes, dropout->count);
}
