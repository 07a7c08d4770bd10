#include "kernels/measures.h"

/* Three times the largest cache of any GPU, where that fits. */
static double device_memory(struct trial *trial, bool small, struct timing *timing)
{
    const size_t whole = (size_t)3 << (small ? 16 : 28);
    const xlr_device_info *info = xlr_device_get_info(trial->device);
    size_t bytes = whole;
    while (info && info->memory_bytes && bytes > info->memory_bytes / 4 && bytes > whole / 16)
        bytes /= 2;
    trial_device_memory(trial, bytes, timing);
    return (double)bytes;
}

static double host_copy(struct trial *trial, bool small, bool to_device, struct timing *timing)
{
    const size_t bytes = (size_t)1 << (small ? 18 : 26);
    trial_host_copy(trial, bytes, to_device, timing);
    return (double)bytes;
}

static double to_device(struct trial *trial, bool small, struct timing *timing)
{
    return host_copy(trial, small, true, timing);
}

static double to_host(struct trial *trial, bool small, struct timing *timing)
{
    return host_copy(trial, small, false, timing);
}

static double launches(struct trial *trial, bool small, struct timing *timing)
{
    (void)small;
    trial_launches(trial, timing);
    return 1;
}

static double timed(struct trial *trial, struct operation operation, struct timing *timing)
{
    trial_operation(trial, &operation, timing);
    return operation_flops(&operation);
}

static double gemm(struct trial *trial, xlr_type type, bool small, struct timing *timing)
{
    const uint32_t side = small ? 64 : 4096;
    return timed(trial,
                 (struct operation){
                     .kind = OPERATION_GEMM, type, .gemm = {.m = side, side, side, .alpha = 1}, .period = 3},
                 timing);
}

static double gemm_single(struct trial *trial, bool small, struct timing *timing)
{
    return gemm(trial, XLR_F32, small, timing);
}

static double gemm_half(struct trial *trial, bool small, struct timing *timing)
{
    return gemm(trial, XLR_F16, small, timing);
}

/* The commonest layer of ResNet. */
static double conv(struct trial *trial, bool small, struct timing *timing)
{
    const uint32_t channels = small ? 4 : 64;
    const uint32_t side = small ? 8 : 56;
    const xlr_conv2d shape = {.batch = small ? 2 : 64, channels, channels, {side, side}, {3, 3}, {1, 1}};
    return timed(trial, (struct operation){.kind = OPERATION_CONV, .conv = shape, .period = 1}, timing);
}

static double lstm(struct trial *trial, bool small, struct timing *timing)
{
    const uint32_t width = small ? 8 : 512;
    const xlr_rnn shape = {.steps = small ? 2 : 32, .batch = small ? 2 : 64, width, width};
    return timed(trial, (struct operation){.kind = OPERATION_RNN, .rnn = shape, .period = 1}, timing);
}

const struct measure MEASURES[] = {
    {"memory", "GB/s", 1e9, RESOURCE_MEMORY, 0.2, true, device_memory},
    {"to_device", "GB/s", 1e9, RESOURCE_LINK, 0.1, false, to_device},
    {"to_host", "GB/s", 1e9, RESOURCE_LINK, 0.1, false, to_host},
    {"launch", "us", 0, RESOURCE_NONE, 0, true, launches},
    {"gemm_f32", "TFLOP/s", 1e12, RESOURCE_SINGLE, 0.08, false, gemm_single},
    {"gemm_f16", "TFLOP/s", 1e12, RESOURCE_HALF, 0.04, false, gemm_half},
    {"conv", "TFLOP/s", 1e12, RESOURCE_SINGLE, 0.02, false, conv},
    {"lstm", "TFLOP/s", 1e12, RESOURCE_SINGLE, 0, false, lstm},
    {0},
};
