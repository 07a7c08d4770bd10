/* Backward passes against finite differences of the forward ones, and the forward RNNs against PyTorch's
 * equations. `make test` runs this on the cpu platform. On one that the first argument names, only dropout is
 * checked. */
#include "unit.h"

#include <math.h>
#include <stdlib.h>

enum {
    ROOM = 512
};

static struct rig rig;
static xlr_dnn *dnn;
static bool every_value = true;

/* Inputs, then outputs; and the gradient of each. The loss is the sum of the outputs times their gradients.
 */
static struct problem {
    size_t inputs, tensors, counts[XLR_RNN_TENSORS];
    float values[XLR_RNN_TENSORS][ROOM], gradients[XLR_RNN_TENSORS][ROOM];
    xlr_buffer *v[XLR_RNN_TENSORS], *d[XLR_RNN_TENSORS];
    xlr_rnn rnn;
    xlr_conv2d conv;
} p;

static float random_value(void)
{
    static unsigned short state[3] = {1, 2, 3};
    return (float)(erand48(state) - 0.5);
}

static void set_up(void)
{
    for (size_t t = 0; t < p.tensors; t++) {
        assert_true(p.counts[t] <= ROOM);
        for (size_t i = 0; i < p.counts[t]; i++) {
            p.values[t][i] = 2 * random_value();
            p.gradients[t][i] = random_value();
        }
        p.v[t] = p.counts[t] ? upload(rig.device, p.values[t], sizeof p.values[t]) : NULL;
        p.d[t] = p.counts[t] ? upload(rig.device, p.gradients[t], sizeof p.values[t]) : NULL;
    }
}

static int tear_down(void **state)
{
    for (size_t t = 0; t < p.tensors; t++) {
        xlr_buffer_destroy(p.v[t]);
        xlr_buffer_destroy(p.d[t]);
    }
    return 0;
}

static const xlr_rnn_buffers *as_rnn(xlr_rnn_buffers *named, xlr_buffer **b)
{
    *named = (xlr_rnn_buffers){sizeof *named, b[0], b[1], b[2], b[3], b[4], b[5], b[6]};
    return named;
}

static double loss(void)
{
    assert_ok(p.rnn.size ? xlr_dnn_rnn(dnn, &p.rnn, as_rnn(&(xlr_rnn_buffers){0}, p.v))
                         : xlr_dnn_conv2d(dnn, &p.conv, p.v[0], p.v[1], p.v[2]));
    double sum = 0;
    for (size_t t = p.inputs; t < p.tensors; t++) {
        if (p.v[t])
            assert_ok(xlr_buffer_read(p.v[t], 0, p.values[t], sizeof p.values[t]));
        for (size_t i = 0; i < p.counts[t]; i++)
            sum += (double)p.values[t][i] * p.gradients[t][i];
    }
    return sum;
}

/* The slope of the loss along a direction in one input must be what its gradient says. */
static void check_slope(size_t t, const float *direction)
{
    const float step = 1.0F / 256;
    double slope = 0;
    double expected = 0;
    for (int side = -1; side <= 1; side += 2) {
        float moved[ROOM];
        for (size_t i = 0; i < ROOM; i++)
            moved[i] = p.values[t][i] + ((float)side * step * direction[i]);
        assert_ok(xlr_buffer_write(p.v[t], 0, moved, sizeof moved));
        slope += side * loss() / (2 * step);
    }
    assert_ok(xlr_buffer_write(p.v[t], 0, p.values[t], sizeof p.values[t]));
    for (size_t i = 0; i < p.counts[t]; i++)
        expected += (double)direction[i] * p.gradients[t][i];
    if (!(fabs(slope - expected) < 3e-4 * (1 + fabs(expected))))
        fail_msg("tensor %zu: the slope is %g, and its gradient gives %g", t, slope, expected);
}

static void check_gradients(void)
{
    for (size_t t = 0; t < p.inputs; t++) {
        float direction[ROOM] = {0};
        if (!p.v[t])
            continue;
        assert_ok(xlr_buffer_read(p.d[t], 0, p.gradients[t], sizeof direction));
        for (size_t i = 0; every_value && i < p.counts[t]; direction[i++] = 0) {
            direction[i] = 1;
            check_slope(t, direction);
        }
        for (size_t i = 0; i < p.counts[t]; i++)
            direction[i] = random_value();
        check_slope(t, direction);
    }
}

static void set_up_rnn(xlr_rnn rnn)
{
    const size_t h = (size_t)rnn.layers * rnn.directions * rnn.batch * rnn.hidden_size;
    const size_t c = rnn.cell == XLR_LSTM ? h : 0;
    const size_t rows = (size_t)rnn.steps * rnn.batch;
    p = (struct problem){XLR_RNN_Y,
                         XLR_RNN_TENSORS,
                         {rows * rnn.input_size, 0, h, c, rows * rnn.directions * rnn.hidden_size, h, c},
                         .rnn = rnn};
    assert_ok(xlr_rnn_weight_count(&rnn, &p.counts[XLR_RNN_W]));
    set_up();
}

static void check_rnn(xlr_cell cell, double dropout)
{
    static const uint32_t lengths[] = {2, 3};
    set_up_rnn((xlr_rnn){sizeof(xlr_rnn), XLR_F32, cell, 3, 2, 3, 2, 2, 2, lengths, dropout, 5});
    assert_ok(xlr_dnn_rnn_backward(dnn, &p.rnn, as_rnn(&(xlr_rnn_buffers){0}, p.v),
                                   as_rnn(&(xlr_rnn_buffers){0}, p.d)));
    check_gradients();
    const double with_dropout = loss();
    p.rnn.dropout = 0;
    assert_true((fabs(loss() - with_dropout) > 1e-3) == (dropout > 0));
}

static void lstm(void **state)
{
    check_rnn(XLR_LSTM, 0);
}

static void gru(void **state)
{
    check_rnn(XLR_GRU, 0);
}

static void lstm_with_dropout(void **state)
{
    check_rnn(XLR_LSTM, 0.3);
}

static void gru_with_dropout(void **state)
{
    check_rnn(XLR_GRU, 0.3);
}

static void convolution(void **state)
{
    p = (struct problem){
        2,
        3,
        {120, 36, 72},
        .conv = {sizeof(xlr_conv2d), XLR_F32, 2, 2, 3, {5, 6}, {3, 2}, {1, 0}, {2, 1}, {1, 2}}};
    set_up();
    assert_ok(xlr_dnn_conv2d_backward_data(dnn, &p.conv, p.d[2], p.v[1], p.d[0]));
    assert_ok(xlr_dnn_conv2d_backward_weights(dnn, &p.conv, p.d[2], p.v[0], p.d[1]));
    check_gradients();
}

static double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

/* One unit and one step, so that each weight's place in w can be read here. */
static void one_step_on_paper(void **state)
{
    for (size_t gates = 4; gates >= 3; gates--) {
        set_up_rnn((xlr_rnn){sizeof(xlr_rnn), XLR_F32, gates == 4 ? XLR_LSTM : XLR_GRU, 1, 1, 1, 1, 1, 1});
        loss();
        const float *w = p.values[XLR_RNN_W];
        const double h = p.values[XLR_RNN_H0][0];
        double x[4] = {0};
        double r[4] = {0};
        for (size_t g = 0; g < gates; g++) {
            x[g] = (w[g] * p.values[XLR_RNN_X][0]) + w[(2 * gates) + g];
            r[g] = (w[gates + g] * h) + w[(3 * gates) + g];
        }
        const double second = sigmoid(x[1] + r[1]);
        const double c = (second * p.values[XLR_RNN_C0][0]) + (sigmoid(x[0] + r[0]) * tanh(x[2] + r[2]));
        const double y = gates == 4
                             ? sigmoid(x[3] + r[3]) * tanh(c)
                             : ((1 - second) * tanh(x[2] + (sigmoid(x[0] + r[0]) * r[2]))) + (second * h);
        assert_true(fabs(p.values[XLR_RNN_Y][0] - y) < 1e-6 &&
                    p.values[XLR_RNN_HN][0] == p.values[XLR_RNN_Y][0]);
        tear_down(state);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_step_on_paper),
        cmocka_unit_test_teardown(convolution, tear_down),
        cmocka_unit_test_teardown(lstm, tear_down),
        cmocka_unit_test_teardown(gru, tear_down),
        cmocka_unit_test_teardown(lstm_with_dropout, tear_down),
        cmocka_unit_test_teardown(gru_with_dropout, tear_down),
    };
    every_value = argc < 2;
    cmocka_set_test_filter(every_value ? NULL : "*dropout");
    rig = rig_open(every_value ? "cpu" : argv[1]);
    assert_ok(xlr_dnn_create(rig.device, &dnn));
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    xlr_dnn_destroy(dnn);
    rig_close(rig);
    return failed;
}
