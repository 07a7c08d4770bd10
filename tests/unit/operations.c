/* GEMM and convolution against values worked out on paper. `make test` runs this on the cpu platform, and
 * `make test-gpu` on rocm, which the first argument names. */
#include "unit.h"

#include <math.h>

static const char *platform = "cpu";

/* Runs one operation on three buffers, and compares the last. */
static void check(xlr_error *(*operation)(xlr_device *, const void *, xlr_buffer *[3]), const void *shape,
                  const float *first, const float *second, float initial, const float *expected, size_t count)
{
    enum {
        ROOM = 32
    };
    float values[ROOM];
    for (size_t i = 0; i < ROOM; i++)
        values[i] = initial;
    struct rig rig = rig_open(platform);
    xlr_buffer *buffers[] = {upload(rig.device, first, sizeof values),
                             upload(rig.device, second, sizeof values),
                             upload(rig.device, values, sizeof values)};
    assert_ok(operation(rig.device, shape, buffers));
    assert_ok(xlr_buffer_read(buffers[2], 0, values, sizeof values));
    for (size_t i = 0; i < count; i++)
        assert_true(fabsf(values[i] - expected[i]) < 0.01F);
    for (size_t i = 0; i < COUNT(buffers); i++)
        xlr_buffer_destroy(buffers[i]);
    rig_close(rig);
}

static xlr_error *gemm(xlr_device *device, const void *shape, xlr_buffer *buffers[3])
{
    xlr_blas *blas = NULL;
    assert_ok(xlr_blas_create(device, &blas));
    xlr_error *error = xlr_blas_gemm(blas, shape, buffers[0], buffers[1], buffers[2]);
    assert_ok(xlr_synchronize(device));
    xlr_blas_destroy(blas);
    return error;
}

static xlr_error *conv(xlr_device *device, const void *shape, xlr_buffer *buffers[3])
{
    xlr_dnn *dnn = NULL;
    assert_ok(xlr_dnn_create(device, &dnn));
    xlr_error *error = xlr_dnn_conv2d(dnn, shape, buffers[0], buffers[1], buffers[2]);
    xlr_dnn_destroy(dnn);
    return error;
}

static const float RAMP[32] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19};

static void gemm_with_each_transposition(void **state)
{
    static const float a[2][32] = {{1, 2, 3, 4, 5, 6}, {1, 4, 2, 5, 3, 6}};
    static const float b[2][32] = {{1, 0, 2, 0, 0, 1, 3, 0, 1, 1, 0, -1},
                                   {1, 0, 1, 0, 1, 1, 2, 3, 0, 0, 0, -1}};
    for (uint32_t i = 0; i < 4; i++) {
        xlr_gemm shape = {sizeof shape,        XLR_F32, 2, 4, 3, .alpha = 2, .beta = 10, .transpose_a = i / 2,
                          .transpose_b = i % 2};
        check(gemm, &shape, a[i / 2], b[i % 2], 1, (float[]){18, 20, 26, 4, 30, 32, 56, -2}, 8);
    }
}

static void gemm_with_beta_zero_does_not_read_c(void **state)
{
    check(gemm, &(xlr_gemm){sizeof(xlr_gemm), XLR_F32, 1, 1, 4, .alpha = 1}, RAMP, RAMP, NAN, (float[]){14},
          1);
}

/* On a 4 x 5 ramp, the taps 1, 10, 100 and 1000 lie two apart, from one row above and at every second column.
 */
static void conv_with_padding_stride_and_dilation(void **state)
{
    xlr_conv2d shape = {sizeof shape,     XLR_F32,           1, 1, 1, {4, 5}, {2, 2}, .padding = {1, 0},
                        .stride = {1, 2}, .dilation = {2, 2}};
    uint32_t output[2] = {0};
    assert_ok(xlr_conv2d_output(&shape, output));
    assert_true(output[0] == 4 && output[1] == 2);
    check(conv, &shape, RAMP, (float[32]){1, 10, 100, 1000}, NAN,
          (float[]){7500, 9700, 13020, 15242, 18575, 20797, 130, 152}, 8);
}

/* Two images of two channels of 1 x 3, and two filters that each join both ends of a row. */
static void conv_over_batches_and_channels(void **state)
{
    xlr_conv2d shape = {sizeof shape, XLR_F32, 2, 2, 2, {1, 3}, {1, 2}, .dilation = {2, 2}};
    check(conv, &shape, RAMP, (float[32]){1, 1, 0, 0, 0, 0, 10, 1}, NAN, (float[]){2, 35, 14, 101}, 4);
}

static void dropout_zeroes_its_share_and_scales_the_rest(void **state)
{
    enum {
        VALUES = 1000
    };
    float values[VALUES];
    for (size_t i = 0; i < VALUES; i++)
        values[i] = 3;
    struct rig rig = rig_open("cpu");
    xlr_buffer *x = upload(rig.device, values, sizeof values);
    xlr_buffer *y = upload(rig.device, values, sizeof values);
    xlr_dnn *dnn = NULL;
    assert_ok(xlr_dnn_create(rig.device, &dnn));
    assert_fails(xlr_dnn_dropout(dnn, &(xlr_dropout){sizeof(xlr_dropout), XLR_F32, VALUES, 1}, x, y),
                 XLR_INVALID_ARGUMENT, "rate");
    assert_ok(xlr_dnn_dropout(dnn, &(xlr_dropout){sizeof(xlr_dropout), XLR_F32, VALUES, 0.25, 7}, x, y));
    assert_ok(xlr_buffer_read(y, 0, values, sizeof values));
    size_t dropped = 0;
    for (size_t i = 0; i < VALUES; i++) {
        assert_true(values[i] == 0 || values[i] == 4);
        dropped += values[i] == 0;
    }
    assert_in_range(dropped, 200, 300);
    xlr_dnn_destroy(dnn);
    xlr_buffer_destroy(x);
    xlr_buffer_destroy(y);
    rig_close(rig);
}

static void shapes_are_checked_against_the_buffers(void **state)
{
    struct rig rig = rig_open("cpu");
    xlr_buffer *buffers[] = {upload(rig.device, RAMP, 16), upload(rig.device, RAMP, 16),
                             upload(rig.device, RAMP, 16)};
    assert_fails(gemm(rig.device, &(xlr_gemm){sizeof(xlr_gemm), XLR_F32, 2, 3, 2}, buffers),
                 XLR_INVALID_ARGUMENT, "buffer B has 16 bytes");
    assert_fails(gemm(rig.device, &(xlr_gemm){sizeof(xlr_gemm), XLR_F32, 1U << 31, 2, 2}, buffers),
                 XLR_INVALID_ARGUMENT, "A must have between");
    assert_fails(
        conv(rig.device, &(xlr_conv2d){sizeof(xlr_conv2d), XLR_F32, 1, 1, 1, {2, 2}, {1, 3}}, buffers),
        XLR_INVALID_ARGUMENT, "filter's width");
    for (size_t i = 0; i < COUNT(buffers); i++)
        xlr_buffer_destroy(buffers[i]);
    rig_close(rig);
}

int main(int argc, char **argv)
{
    platform = argc > 1 ? argv[1] : platform;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gemm_with_each_transposition),
        cmocka_unit_test(gemm_with_beta_zero_does_not_read_c),
        cmocka_unit_test(conv_with_padding_stride_and_dilation),
        cmocka_unit_test(conv_over_batches_and_channels),
        cmocka_unit_test(dropout_zeroes_its_share_and_scales_the_rest),
        cmocka_unit_test(shapes_are_checked_against_the_buffers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
