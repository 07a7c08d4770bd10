/* Recurrent networks: checks a call, and hands it to the plugin. */
#include "core/context.h"
#include "core/layout.h"

static xlr_error *import_rnn(const xlr_rnn *rnn, xlr_rnn *ours)
{
    XLR_TRY(xlri_import(ours, sizeof *ours, rnn, XLR_SIZE_THROUGH(xlr_rnn, seed), "xlr_rnn"));
    ours->layers += ours->layers == 0;
    ours->directions += ours->directions == 0;
    if (ours->type != XLR_F32)
        return xlri_fail(XLR_UNIMPLEMENTED, 0, "RNNs are in single precision only");
    if (ours->cell != XLR_LSTM && ours->cell != XLR_GRU)
        return xlri_fail(XLR_UNIMPLEMENTED, 0, "libxlr %s does not know cell %d", XLR_VERSION,
                         (int)ours->cell);
    if (ours->directions > 2 || !ours->input_size || !ours->hidden_size)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0,
                         "an RNN has 1 or 2 directions, and sizes that are not zero");
    /* In floating point, where nothing wraps around. */
    const double units = 4.0 * ours->layers * ours->directions * ours->hidden_size;
    if (units * (ours->input_size + (3.0 * ours->hidden_size) + 2) > 4.0 * INT32_MAX ||
        units * ours->steps * ours->batch > INT32_MAX ||
        (double)ours->steps * ours->batch * ours->input_size > INT32_MAX)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "the RNN is too large for the vendors' 32-bit indices");
    if (!(ours->dropout >= 0 && ours->dropout < 1))
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "the dropout rate must be from 0 to below 1");
    return NULL;
}

xlr_error *xlr_rnn_weight_count(const xlr_rnn *rnn, size_t *count)
{
    XLR_REQUIRE(count);
    xlr_rnn ours;
    XLR_TRY(import_rnn(rnn, &ours));
    *count = xlri_rnn_count(&ours, XLR_RNN_W);
    return NULL;
}

/* Takes the first `count` of the buffers. */
static xlr_error *import_buffers(const struct xlri_context *context, const xlr_rnn *rnn,
                                 const xlr_rnn_buffers *given, int count, const xlr_buffer **buffers,
                                 void **memory)
{
    static const char *const names[] = {"x", "w", "h0", "c0", "y", "hn", "cn"};
    xlr_rnn_buffers ours;
    const size_t least = offsetof(xlr_rnn_buffers, cn) + sizeof(void *);
    XLR_TRY(xlri_import(&ours, sizeof ours, given, least, "xlr_rnn_buffers"));
    const xlr_buffer *all[] = {ours.x, ours.w, ours.h0, ours.c0, ours.y, ours.hn, ours.cn};
    for (int i = 0; i < count; i++) {
        if (!all[i] && i != XLR_RNN_X && i != XLR_RNN_W && i != XLR_RNN_Y)
            continue;
        if (rnn->cell == XLR_GRU && (i == XLR_RNN_C0 || i == XLR_RNN_CN))
            return xlri_fail(XLR_INVALID_ARGUMENT, 0, "a GRU has no %s", names[i]);
        const size_t values = xlri_rnn_count(rnn, i);
        XLR_TRY(xlri_tensor_check(context, all[i], XLR_F32,
                                  (uint32_t[]){1, 1, 1, values > INT32_MAX ? 0 : (uint32_t)values},
                                  names[i]));
        buffers[i] = all[i];
        memory[i] = all[i] ? all[i]->memory : NULL;
    }
    return NULL;
}

static xlr_error *copy_lengths(const xlr_rnn *rnn, uint32_t *lengths)
{
    for (size_t i = 0; i < rnn->batch; i++) {
        lengths[i] = rnn->lengths ? rnn->lengths[i] : rnn->steps;
        if (lengths[i] < 1 || lengths[i] > rnn->steps)
            return xlri_fail(XLR_INVALID_ARGUMENT, 0,
                             "sequence %zu has the length %u, which is not from 1 to %u", i, lengths[i],
                             rnn->steps);
    }
    return NULL;
}

static xlr_error *run(struct xlri_context *context, const xlr_rnn *rnn, const xlr_rnn_buffers *values,
                      const xlr_rnn_buffers *gradients)
{
    xlr_rnn ours;
    const xlr_buffer *buffers[2 * XLR_RNN_TENSORS] = {0};
    void *memory[2 * XLR_RNN_TENSORS] = {0};
    XLR_TRY(import_rnn(rnn, &ours));
    XLR_TRY(import_buffers(context, &ours, values, gradients ? XLR_RNN_Y : XLR_RNN_TENSORS, buffers, memory));
    if (gradients)
        XLR_TRY(import_buffers(context, &ours, gradients, XLR_RNN_TENSORS, buffers + XLR_RNN_TENSORS,
                               memory + XLR_RNN_TENSORS));
    /* The results are y, hn and cn; or the gradients of x, w, h0 and c0. */
    const size_t first = gradients ? XLR_RNN_TENSORS : XLR_RNN_Y;
    const size_t end = gradients ? XLR_RNN_TENSORS + XLR_RNN_Y : XLR_RNN_TENSORS;
    for (size_t result = first; result < end; result++)
        for (size_t i = 0; i < XLR_COUNT(buffers); i++)
            if (buffers[result] && buffers[result] == buffers[i] && i != result)
                return xlri_fail(XLR_INVALID_ARGUMENT, 0,
                                 "a result of the RNN may not be another of its buffers");
    XLR_AUTO_FREE uint32_t *lengths = calloc(ours.batch, sizeof *lengths);
    if (!lengths)
        return xlri_no_memory();
    XLR_TRY(copy_lengths(&ours, lengths));
    ours.lengths = lengths;
    XLR_TRY(xlri_context_enter(context));
    return xlri_context_leave(
        context, gradients ? XLR_IN(context, dnn, rnn_backward, &ours, memory, memory + XLR_RNN_TENSORS)
                           : XLR_IN(context, dnn, rnn, &ours, memory));
}

xlr_error *xlr_dnn_rnn(xlr_dnn *dnn, const xlr_rnn *rnn, const xlr_rnn_buffers *values)
{
    XLR_REQUIRE_HANDLE(dnn, XLRI_DNN);
    return run((struct xlri_context *)dnn, rnn, values, NULL);
}

xlr_error *xlr_dnn_rnn_backward(xlr_dnn *dnn, const xlr_rnn *rnn, const xlr_rnn_buffers *values,
                                const xlr_rnn_buffers *gradients)
{
    XLR_REQUIRE_HANDLE(dnn, XLRI_DNN);
    XLR_REQUIRE(gradients);
    return run((struct xlri_context *)dnn, rnn, values, gradients);
}
