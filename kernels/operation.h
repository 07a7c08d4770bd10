/* Any BLAS or DNN operation, run on a device and compared with the cpu platform. */
#ifndef KERNELS_OPERATION_H
#define KERNELS_OPERATION_H

#include "kernels/timing.h"

enum operation_kind {
    OPERATION_GEMM,
    OPERATION_CONV,
    OPERATION_CONV_DATA,
    OPERATION_CONV_WEIGHTS,
    OPERATION_RNN,
    OPERATION_RNN_BACKWARD,
};

/* Only the shape of its kind counts, and its `size` and `type` need not be set. */
struct operation {
    const char *name;
    enum operation_kind kind;
    xlr_type type;
    xlr_gemm gemm;
    xlr_conv2d conv;
    xlr_rnn rnn;
    /* If not 0, the batch (or A's rows) repeats after this many, and the reference computes only those. For
     * forward operations without transposition, lengths or dropout. */
    uint32_t period;
};

/* A small one of every kind, in single precision. Ends with an empty entry. */
extern const struct operation SMALL_OPERATIONS[];

/* Multiplications and additions, counted apart. */
double operation_flops(const struct operation *operation);
/* Compares every value of every result. With `timing`, the results are those of the last timed call. */
void trial_operation(struct trial *trial, const struct operation *operation, struct timing *timing);

#endif
