#include "fake.h"

#include <math.h>
#include <string.h>

enum {
    GROUP = 256,
    BINS = 16,
    SLOTS = 64
};

#define BUFFER(type, index) (*(__typeof__(type) **)args[index])
#define VALUE(type, index) (*(type *)args[index])

static double from_half(uint16_t bits)
{
    return ldexp((bits & 0x3ff) + 1024, ((bits >> 10) & 31) - 25) * (bits >> 15 ? -1 : 1);
}

static uint16_t to_half(double value)
{
    int exponent = ilogb(value);
    return (uint16_t)((value < 0 ? 0x8000 : 0) + ((exponent + 14) << 10) +
                      lrint(ldexp(fabs(value), 10 - exponent)));
}

static void matmul(void **args)
{
    const size_t n = VALUE(uint32_t, 4);
    const size_t k = VALUE(uint32_t, 5);
    for (size_t cell = 0; cell < VALUE(uint32_t, 3) * n; cell++) {
        BUFFER(float, 0)[cell] = 0;
        for (size_t i = 0; i < k; i++)
            BUFFER(float, 0)
        [cell] += BUFFER(float, 1)[(cell / n * k) + i] * BUFFER(float, 2)[(i * n) + (cell % n)];
    }
}

static void run_on_words(const char *name, uint32_t *out, const uint32_t *in, size_t i)
{
    if (strcmp(name, "smoke_local") == 0) {
        out[i] = 0;
        for (size_t lane = 0; lane < GROUP - (i % GROUP); lane++)
            out[i] += in[i - (i % GROUP) + lane];
    } else if (strcmp(name, "smoke_atomics") == 0) {
        out[in[i] % BINS] += in[i];
        out[BINS + (i % BINS)] += (uint32_t)(i % GROUP);
    } else {
        out[i] = in[i];
        for (int step = 0; step < 8; step++)
            out[i] = (out[i] >> 3) ^ ((in[i] * ((2 * (out[i] % SLOTS)) + 1)) + (out[i] % SLOTS));
    }
}

void fake_run_kernel(const char *name, void **args, size_t items)
{
    if (strcmp(name, "smoke_matmul") == 0) {
        matmul(args);
        return;
    }
    for (size_t i = 0; i < items; i++) {
        if (strcmp(name, "smoke_elementwise") == 0) {
            if (i < VALUE(uint32_t, 4))
                BUFFER(float, 0)[i] = (VALUE(float, 3) * BUFFER(float, 1)[i]) + BUFFER(float, 2)[i];
        } else if (strcmp(name, "smoke_half") == 0) {
            BUFFER(uint16_t, 0)
            [i] = to_half(from_half(BUFFER(uint16_t, 1)[i]) * from_half(BUFFER(uint16_t, 2)[i]));
        } else if (strcmp(name, "smoke_double") == 0) {
            BUFFER(double, 0)[i] = BUFFER(double, 1)[i] * (BUFFER(double, 2)[i] + 1);
        } else {
            run_on_words(name, BUFFER(uint32_t, 0), BUFFER(uint32_t, 1), i);
        }
    }
}
