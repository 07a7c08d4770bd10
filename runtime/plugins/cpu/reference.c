/* The BLAS and DNN plugins of the cpu platform: each operation as its definition reads, summed in double. */
#include "plugins/builtin.h"

#include <stdlib.h>

static xlr_error *create(void *state, const xlr_platform_ops *platform, void *device, void **handle)
{
    (void)platform;
    (void)device;
    *handle = state;
    return NULL;
}

static xlr_error *gemm(void *handle, const xlr_gemm *shape, void *a_memory, void *b_memory, void *c_memory)
{
    (void)handle;
    const float *a = a_memory;
    const float *b = b_memory;
    float *c = c_memory;
    for (size_t row = 0; row < shape->m; row++)
        for (size_t column = 0; column < shape->n; column++, c++) {
            double sum = 0;
            for (size_t i = 0; i < shape->k; i++)
                sum += (double)a[shape->transpose_a ? (i * shape->m) + row : (row * shape->k) + i] *
                       b[shape->transpose_b ? (column * shape->k) + i : (i * shape->n) + column];
            *c = (float)((shape->alpha * sum) + (shape->beta == 0 ? 0 : shape->beta * *c));
        }
    return NULL;
}

/* One output value, from all channels of one image and one filter. */
static float window_sum(const xlr_conv2d *conv, const float *image, const float *filter, int64_t row,
                        int64_t column)
{
    const int64_t height = conv->input[0];
    const int64_t width = conv->input[1];
    double sum = 0;
    for (int64_t channel = 0; channel < conv->in_channels; channel++)
        for (int64_t i = 0; i < conv->filter[0]; i++)
            for (int64_t j = 0; j < conv->filter[1]; j++, filter++) {
                int64_t y = (row * conv->stride[0]) + (i * conv->dilation[0]) - conv->padding[0];
                int64_t x = (column * conv->stride[1]) + (j * conv->dilation[1]) - conv->padding[1];
                if (y >= 0 && y < height && x >= 0 && x < width)
                    sum += (double)image[(((channel * height) + y) * width) + x] * *filter;
            }
    return (float)sum;
}

static xlr_error *conv2d(void *handle, const xlr_conv2d *conv, const uint32_t output[2], void *x, void *w,
                         void *y)
{
    (void)handle;
    const size_t image_size = (size_t)conv->in_channels * conv->input[0] * conv->input[1];
    const size_t filter_size = (size_t)conv->in_channels * conv->filter[0] * conv->filter[1];
    float *out = y;
    for (size_t image = 0; image < conv->batch; image++)
        for (size_t filter = 0; filter < conv->out_channels; filter++)
            for (uint32_t row = 0; row < output[0]; row++)
                for (uint32_t column = 0; column < output[1]; column++)
                    *out++ = window_sum(conv, (float *)x + (image * image_size),
                                        (float *)w + (filter * filter_size), row, column);
    return NULL;
}

static xlr_error *dropout(void *handle, const xlr_dropout *shape, void *x, void *y)
{
    (void)handle;
    unsigned short state[3] = {(unsigned short)shape->seed, (unsigned short)(shape->seed >> 16),
                               (unsigned short)(shape->seed >> 32)};
    for (size_t i = 0; i < shape->count; i++)
        ((float *)y)[i] =
            erand48(state) < shape->rate ? 0 : (float)(((const float *)x)[i] / (1 - shape->rate));
    return NULL;
}

static const xlr_blas_ops BLAS = {.size = sizeof BLAS, .create = create, .gemm = gemm};
static const xlr_dnn_ops DNN = {.size = sizeof DNN, .create = create, .conv2d = conv2d, .dropout = dropout};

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
