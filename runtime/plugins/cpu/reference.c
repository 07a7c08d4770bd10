/* The BLAS and DNN plugins of the cpu platform: each operation as its definition reads, summed in double. */
#include "plugins/cpu/reference.h"

#include "core/layout.h"
#include "plugins/builtin.h"

static xlr_error *create(void *state, const xlr_platform_ops *platform, void *device, void **handle)
{
    (void)platform;
    (void)device;
    *handle = state;
    return NULL;
}

/* Everything runs at once, so a stream changes nothing. */
static xlr_error *set_stream(void *handle, void *stream)
{
    (void)handle;
    (void)stream;
    return NULL;
}

static double get(xlr_type type, const void *memory, size_t index)
{
    return type == XLR_F16 ? xlr_half_to_float(((const uint16_t *)memory)[index])
                           : ((const float *)memory)[index];
}

static void put(xlr_type type, void *memory, size_t index, double value)
{
    if (type == XLR_F16)
        ((uint16_t *)memory)[index] = xlr_half_from_float((float)value);
    else
        ((float *)memory)[index] = (float)value;
}

static xlr_error *gemm(void *handle, const xlr_gemm *shape, void *a, void *b, void *c)
{
    (void)handle;
    const xlr_type type = shape->type;
    for (size_t row = 0, cell = 0; row < shape->m; row++)
        for (size_t column = 0; column < shape->n; column++, cell++) {
            double sum = 0;
            for (size_t i = 0; i < shape->k; i++)
                sum += get(type, a, shape->transpose_a ? (i * shape->m) + row : (row * shape->k) + i) *
                       get(type, b, shape->transpose_b ? (column * shape->k) + i : (i * shape->n) + column);
            put(type, c, cell,
                (shape->alpha * sum) + (shape->beta == 0 ? 0 : shape->beta * get(type, c, cell)));
        }
    return NULL;
}

enum tensor {
    X,
    W,
    Y,
    TENSORS
};

/* A convolution is a set of terms that each join one value of x, of w and of y. In any direction, two of them
 * are multiplied and added to the third. This does so for the terms of one value of y. */
static void add_terms(const xlr_conv2d *conv, const uint32_t output[2], size_t cell,
                      void *const tensors[TENSORS], enum tensor result, double *sums)
{
    const int64_t height = conv->input[0];
    const int64_t width = conv->input[1];
    const int64_t row = (int64_t)(cell / output[1] % output[0]);
    const int64_t column = (int64_t)(cell % output[1]);
    const size_t plane = cell / output[1] / output[0];
    const enum tensor first = (result + 1) % TENSORS;
    const enum tensor second = (result + 2) % TENSORS;
    size_t at[TENSORS] = {
        0, plane % conv->out_channels * conv->in_channels * conv->filter[0] * conv->filter[1], cell};
    for (size_t channel = 0; channel < conv->in_channels; channel++)
        for (int64_t i = 0; i < conv->filter[0]; i++)
            for (int64_t j = 0; j < conv->filter[1]; j++, at[W]++) {
                const int64_t y = (row * conv->stride[0]) + (i * conv->dilation[0]) - conv->padding[0];
                const int64_t x = (column * conv->stride[1]) + (j * conv->dilation[1]) - conv->padding[1];
                if (y < 0 || y >= height || x < 0 || x >= width)
                    continue;
                const int64_t image_plane =
                    (int64_t)((plane / conv->out_channels * conv->in_channels) + channel);
                at[X] = (size_t)((((image_plane * height) + y) * width) + x);
                sums[at[result]] +=
                    get(conv->type, tensors[first], at[first]) * get(conv->type, tensors[second], at[second]);
            }
}

static xlr_error *convolve(const xlr_conv2d *conv, const uint32_t output[2], void *const tensors[TENSORS],
                           enum tensor result)
{
    const size_t counts[TENSORS] = {(size_t)conv->batch * conv->in_channels * conv->input[0] * conv->input[1],
                                    (size_t)conv->out_channels * conv->in_channels * conv->filter[0] *
                                        conv->filter[1],
                                    (size_t)conv->batch * conv->out_channels * output[0] * output[1]};
    XLR_AUTO_FREE double *sums = calloc(counts[result], sizeof *sums);
    if (!sums)
        return xlri_no_memory();
    for (size_t cell = 0; cell < counts[Y]; cell++)
        add_terms(conv, output, cell, tensors, result, sums);
    for (size_t i = 0; i < counts[result]; i++)
        put(conv->type, tensors[result], i, sums[i]);
    return NULL;
}

static xlr_error *conv2d(void *handle, const xlr_conv2d *conv, const uint32_t output[2], void *x, void *w,
                         void *y)
{
    (void)handle;
    return convolve(conv, output, (void *[]){x, w, y}, Y);
}

static xlr_error *backward_data(void *handle, const xlr_conv2d *conv, const uint32_t output[2], void *dy,
                                void *w, void *dx)
{
    (void)handle;
    return convolve(conv, output, (void *[]){dx, w, dy}, X);
}

static xlr_error *backward_weights(void *handle, const xlr_conv2d *conv, const uint32_t output[2], void *dy,
                                   void *x, void *dw)
{
    (void)handle;
    return convolve(conv, output, (void *[]){x, dw, dy}, W);
}

static xlr_error *dropout(void *handle, const xlr_dropout *shape, void *x, void *y)
{
    (void)handle;
    for (size_t i = 0; i < shape->count; i++) {
        const bool kept = xlri_dropout_hash(shape->seed, i) >= xlri_dropout_threshold(shape->rate);
        put(XLR_F32, y, i, kept ? get(XLR_F32, x, i) / (1 - shape->rate) : 0);
    }
    return NULL;
}

static const xlr_blas_ops BLAS = {
    .size = sizeof BLAS, .create = create, .gemm = gemm, .set_stream = set_stream, .types = 1U << XLR_F16};
static const xlr_dnn_ops DNN = {.size = sizeof DNN,
                                .create = create,
                                .conv2d = conv2d,
                                .dropout = dropout,
                                .set_stream = set_stream,
                                .types = 1U << XLR_F16,
                                .conv2d_backward_data = backward_data,
                                .conv2d_backward_weights = backward_weights,
                                .rnn = xlri_cpu_rnn,
                                .rnn_backward = xlri_cpu_rnn_backward};

const xlr_plugin_desc xlri_cpu_blas_plugin = {
    .size = sizeof(xlr_plugin_desc),
    .abi = XLR_PLUGIN_ABI,
    .kind = XLR_KIND_BLAS,
    .name = "cpu-blas",
    .platform = "cpu",
    .ops = &BLAS,
};

const xlr_plugin_desc xlri_cpu_dnn_plugin = {
    .size = sizeof(xlr_plugin_desc),
    .abi = XLR_PLUGIN_ABI,
    .kind = XLR_KIND_DNN,
    .name = "cpu-dnn",
    .platform = "cpu",
    .ops = &DNN,
};
