#include "doctor/data/peaks.h"

#include <fnmatch.h>

/* Dense operations for each compute unit and clock, with matrix units where there are any; and transfers for
 * each clock of the memory, as the driver gives that clock. Each row gives the figures on AMD's page for the
 * product. */
static const struct peak {
    const char *targets;
    unsigned single, half, transfers;
} PEAKS[] = {
    {"gfx803", 128, 128, 4},      /* RX 580: 36 CUs at 1340 MHz, 6.2 TFLOP/s; 256 GB/s */
    {"gfx90[06]", 128, 256, 2},   /* Radeon VII: 60 at 1800, 13.8; 1024 */
    {"gfx90[8a]", 256, 1024, 2},  /* MI210: 104 at 1700, 45.3 and 181; 1638 */
    {"gfx942", 256, 2048, 4},     /* MI300X: 304 at 2100, 163.4 and 1307; 5325 */
    {"gfx950", 256, 4096, 4},     /* MI355X: 256 at 2400, 157.3 and 2517; 8000 */
    {"gfx10[13]?", 128, 256, 16}, /* RX 6800: 60 at 2105, 16.2 and 32.3; 512 */
    {"gfx11[05]?", 256, 512, 16}, /* RX 7900 XTX: 96 at 2500, 61.4 and 123; 960 */
    {"gfx120?", 256, 1024, 16},   /* RX 9070 XT: 64 at 2970, 48.7 and 195; 640 */
};

static struct peak peak_of(const char *gfx)
{
    for (size_t i = 0; gfx && i < LENGTH(PEAKS); i++)
        if (fnmatch(PEAKS[i].targets, gfx, 0) == 0)
            return PEAKS[i];
    return (struct peak){0};
}

double peak_flops(const char *gfx, uint64_t compute_units, uint64_t megahertz, bool half)
{
    return (half ? peak_of(gfx).half : peak_of(gfx).single) * (double)compute_units * (double)megahertz * 1e6;
}

/* A wide bus is HBM, also on the few cards of a generation that otherwise has GDDR. */
double peak_memory_bytes(const char *gfx, uint64_t bus_bits, uint64_t megahertz)
{
    const bool early_hbm = bus_bits >= 1024 && !text_starts(gfx, "gfx9") && peak_of(gfx).transfers;
    return (early_hbm ? 2 : peak_of(gfx).transfers) * (double)bus_bits / 8 * (double)megahertz * 1e6;
}
