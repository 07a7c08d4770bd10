/* Proofs of a device's BLAS and DNN plugins: the same call on the cpu platform gives the expected values. */
#include "kernels/trial.h"

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* Large enough for rocBLAS to need its Tensile kernel files, which it bypasses for tiny products. */
enum {
    M = 48,
    N = 40,
    K = 56
};

struct gemm_inputs {
    float a[M * K], b[K * N], c[M * N];
};

static xlr_buffer *run_gemm(struct trial *trial, xlr_device *device, const struct gemm_inputs *in)
{
    const xlr_gemm gemm = {.size = sizeof gemm, .m = M, .n = N, .k = K, .alpha = 2, .beta = -3};
    xlr_buffer *a = trial_upload_to(trial, device, in->a, sizeof in->a);
    xlr_buffer *b = trial_upload_to(trial, device, in->b, sizeof in->b);
    xlr_buffer *c = trial_upload_to(trial, device, in->c, sizeof in->c);
    xlr_blas *blas = NULL;
    TRIAL_DO(trial, xlr_blas_create(device, &blas));
    TRIAL_DO(trial, xlr_blas_gemm(blas, &gemm, a, b, c));
    TRIAL_DO(trial, xlr_synchronize(device));
    xlr_blas_destroy(blas);
    return c;
}

static void prove_gemm(struct trial *trial)
{
    struct gemm_inputs in;
    trial_fill_integers(trial, in.a, LENGTH(in.a), 100);
    trial_fill_integers(trial, in.b, LENGTH(in.b), 100);
    trial_fill_integers(trial, in.c, LENGTH(in.c), 100);
    float expected[M * N] = {0};
    xlr_buffer *reference = run_gemm(trial, trial_host(trial), &in);
    TRIAL_DO(trial, xlr_buffer_read(reference, 0, expected, sizeof expected));
    trial_compare(trial, run_gemm(trial, trial->device, &in),
                  &(struct expectation){ELEMENT_F32, expected, LENGTH(expected), 0});
}

/* A padded 3 x 3 filter. No two extents are equal, so that swapped axes show. */
enum {
    BATCH = 2,
    CHANNELS = 4,
    FILTERS = 5,
    HEIGHT = 6,
    WIDTH = 7
};

struct conv_inputs {
    uint32_t dilation;
    float x[BATCH * CHANNELS * HEIGHT * WIDTH], w[FILTERS * CHANNELS * 3 * 3];
};

static void run_conv(struct trial *trial, xlr_device *device, const struct conv_inputs *in, xlr_buffer *y)
{
    const xlr_conv2d conv = {.size = sizeof conv,
                             .batch = BATCH,
                             .in_channels = CHANNELS,
                             .out_channels = FILTERS,
                             .input = {HEIGHT, WIDTH},
                             .filter = {3, 3},
                             .padding = {in->dilation, in->dilation},
                             .dilation = {in->dilation, in->dilation}};
    xlr_buffer *x = trial_upload_to(trial, device, in->x, sizeof in->x);
    xlr_buffer *w = trial_upload_to(trial, device, in->w, sizeof in->w);
    xlr_dnn *dnn = NULL;
    TRIAL_DO(trial, xlr_dnn_create(device, &dnn));
    TRIAL_DO(trial, xlr_dnn_conv2d(dnn, &conv, x, w, y));
    TRIAL_DO(trial, xlr_synchronize(device));
    xlr_dnn_destroy(dnn);
}

static void prove_conv(struct trial *trial, uint32_t dilation)
{
    struct conv_inputs in = {.dilation = dilation};
    trial_fill_integers(trial, in.x, LENGTH(in.x), 8);
    trial_fill_integers(trial, in.w, LENGTH(in.w), 8);
    float values[BATCH * FILTERS * HEIGHT * WIDTH] = {0};
    xlr_device *host = trial_host(trial);
    xlr_buffer *reference = trial_upload_to(trial, host, values, sizeof values);
    run_conv(trial, host, &in, reference);
    TRIAL_DO(trial, xlr_buffer_read(reference, 0, values, sizeof values));

    /* Winograd's algorithms round; any missing or misplaced term is off by at least 1. */
    struct expectation expected = {ELEMENT_F32, values, LENGTH(values), 0.25};
    xlr_buffer *y = trial_output(trial, &expected);
    run_conv(trial, trial->device, &in, y);
    trial_compare(trial, y, &expected);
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

const struct proof DROPOUT_PROOF = {"dropout", false, prove_dropout};
const struct proof GEMM_PROOF = {"gemm", false, prove_gemm};
const struct proof CONV_PROOF = {"conv", false, prove_compiled_conv};
const struct proof TUNED_CONV_PROOF = {"conv_tuned", false, prove_tuned_conv};
