/* Where an RNN's values lie, as xlr.h describes it, and which of them the built-in dropout keeps. */
#ifndef XLR_CORE_LAYOUT_H
#define XLR_CORE_LAYOUT_H

#include "core/util.h"

static inline size_t xlri_rnn_gates(const xlr_rnn *rnn)
{
    return rnn->cell == XLR_LSTM ? 4 : 3;
}

static inline size_t xlri_rnn_output(const xlr_rnn *rnn)
{
    return (size_t)rnn->directions * rnn->hidden_size;
}

static inline size_t xlri_rnn_input(const xlr_rnn *rnn, size_t layer)
{
    return layer ? xlri_rnn_output(rnn) : rnn->input_size;
}

/* The offsets in w, in values, of one direction of one layer. */
struct xlri_rnn_weights {
    size_t w_ih, w_hh, b_ih, b_hh;
};

static inline struct xlri_rnn_weights xlri_rnn_weights(const xlr_rnn *rnn, size_t layer, size_t direction)
{
    const size_t rows = xlri_rnn_gates(rnn) * rnn->hidden_size;
    const size_t first = rows * (xlri_rnn_input(rnn, 0) + rnn->hidden_size + 2);
    const size_t later = rows * (xlri_rnn_input(rnn, 1) + rnn->hidden_size + 2);
    const size_t start =
        layer ? (rnn->directions * (first + ((layer - 1) * later))) + (direction * later) : direction * first;
    const size_t w_hh = start + (rows * xlri_rnn_input(rnn, layer));
    const size_t b_ih = w_hh + (rows * rnn->hidden_size);
    return (struct xlri_rnn_weights){start, w_hh, b_ih, b_ih + rows};
}

/* How many values one of XLR_RNN_X to XLR_RNN_CN has. */
static inline size_t xlri_rnn_count(const xlr_rnn *rnn, int tensor)
{
    if (tensor == XLR_RNN_W)
        return xlri_rnn_weights(rnn, rnn->layers, 0).w_ih;
    if (tensor == XLR_RNN_X || tensor == XLR_RNN_Y)
        return (size_t)rnn->steps * rnn->batch * xlri_rnn_input(rnn, tensor == XLR_RNN_Y);
    return (size_t)rnn->layers * rnn->batch * xlri_rnn_output(rnn);
}

/* A value is dropped when a hash of its index is below this. */
static inline uint32_t xlri_dropout_threshold(double rate)
{
    return (uint32_t)(rate * 0x1p32);
}

/* The high half of SplitMix64. The opencl plugin's kernels compute the same. */
static inline uint32_t xlri_dropout_hash(uint64_t seed, uint64_t index)
{
    uint64_t z = seed + ((index + 1) * 0x9e3779b97f4a7c15U);
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return (uint32_t)((z ^ (z >> 31)) >> 32);
}

#endif
