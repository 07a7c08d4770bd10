/* Proofs of a device's BLAS and DNN plugins. */
#include "kernels/operation.h"

/* Large enough for rocBLAS to need its Tensile kernel files, which it bypasses for tiny products. */
static void prove_gemm(struct trial *trial)
{
    trial_operation(
        trial, &(struct operation){.kind = OPERATION_GEMM, .gemm = {.m = 48, 40, 56, .alpha = 2, .beta = -3}},
        NULL);
}

/* A padded 3 x 3 filter. No two extents are equal, so that swapped axes show. */
static void prove_conv(struct trial *trial, uint32_t dilation)
{
    const xlr_conv2d conv = {
        .batch = 2, 4, 5, {6, 7}, {3, 3}, .padding = {dilation, dilation}, .dilation = {dilation, dilation}};
    trial_operation(trial, &(struct operation){.kind = OPERATION_CONV, .conv = conv}, NULL);
}

/* With one layer nothing is dropped, but MIOpen is given a descriptor of dropout, as JAX gives it one. */
static void prove_lstm(struct trial *trial, double dropout)
{
    const xlr_rnn rnn = {.steps = 3, .batch = 2, .input_size = 5, .hidden_size = 4, .dropout = dropout};
    trial_operation(trial, &(struct operation){.kind = OPERATION_RNN, .rnn = rnn}, NULL);
}

static void prove_lstm_as_jax(struct trial *trial)
{
    prove_lstm(trial, 0.5);
}

static void prove_plain_lstm(struct trial *trial)
{
    prove_lstm(trial, 0);
}

/* MIOpen has no ready-made kernel for a dilated filter, so this one goes through its run-time compiler. */
static void prove_compiled_conv(struct trial *trial)
{
    prove_conv(trial, 2);
}

/* The commonest convolution of all, for which MIOpen turns to its tuned assembly kernels. */
static void prove_tuned_conv(struct trial *trial)
{
    prove_conv(trial, 1);
}

/* MIOpen compiles its generator against rocRAND's headers, which nothing else needs. Each value must be 0 or
 * doubled. Fewer than a quarter of either happens by chance once in 10^15 runs, and otherwise counts as all
 * wrong. */
static void prove_dropout(struct trial *trial)
{
    enum {
        COUNT = 256
    };
    float x[COUNT];
    float y[COUNT] = {0};
    trial_fill_integers(trial, x, COUNT, 1000);
    xlr_buffer *in = trial_upload(trial, x, sizeof x);
    xlr_buffer *out = trial_upload(trial, x, sizeof x);
    xlr_dnn *dnn = NULL;
    TRIAL_DO(trial, xlr_dnn_create(trial->device, &dnn));
    TRIAL_DO(trial, xlr_dnn_dropout(
                        dnn, &(xlr_dropout){sizeof(xlr_dropout), XLR_F32, COUNT, 0.5, trial_random(trial)},
                        in, out));
    TRIAL_DO(trial, xlr_buffer_read(out, 0, y, sizeof y));
    xlr_dnn_destroy(dnn);
    size_t dropped = 0;
    for (size_t i = 0; i < COUNT; i++)
        dropped += y[i] == 0;
    const bool fair = dropped >= COUNT / 4 && dropped <= COUNT - (COUNT / 4);
    for (size_t i = 0; i < COUNT; i++)
        y[i] = (y[i] == 0) == fair ? 0 : 2 * x[i];
    trial_compare(trial, out, &(struct expectation){ELEMENT_F32, y, COUNT, 0});
}

/* The cpu platform is everyone's reference, so its own product is worked out here. */
static void prove_product(struct trial *trial)
{
    enum {
        SIDE = 16,
        CELLS = SIDE * SIDE
    };
    float inputs[2][CELLS];
    float values[CELLS] = {0};
    trial_fill_integers(trial, inputs[0], CELLS, 100);
    trial_fill_integers(trial, inputs[1], CELLS, 100);
    for (size_t cell = 0; cell < CELLS; cell++)
        for (size_t i = 0; i < SIDE; i++)
            values[cell] += inputs[0][cell - (cell % SIDE) + i] * inputs[1][(i * SIDE) + (cell % SIDE)];
    const struct expectation expected = {ELEMENT_F32, values, CELLS, 0};
    xlr_buffer *a = trial_upload(trial, inputs[0], sizeof values);
    xlr_buffer *b = trial_upload(trial, inputs[1], sizeof values);
    xlr_buffer *c = trial_output(trial, &expected);
    xlr_blas *blas = NULL;
    TRIAL_DO(trial, xlr_blas_create(trial->device, &blas));
    TRIAL_DO(trial, xlr_blas_gemm(blas, &(xlr_gemm){sizeof(xlr_gemm), XLR_F32, SIDE, SIDE, SIDE, .alpha = 1},
                                  a, b, c));
    trial_compare(trial, c, &expected);
    xlr_blas_destroy(blas);
}

const struct proof PRODUCT_PROOF = {"matmul", false, prove_product};
const struct proof DROPOUT_PROOF = {"dropout", false, prove_dropout};
const struct proof GEMM_PROOF = {"gemm", false, prove_gemm};
const struct proof CONV_PROOF = {"conv", false, prove_compiled_conv};
const struct proof TUNED_CONV_PROOF = {"conv_tuned", false, prove_tuned_conv};
const struct proof LSTM_PROOF = {"rnn", false, prove_lstm_as_jax};
const struct proof PLAIN_LSTM_PROOF = {"rnn", false, prove_plain_lstm};
