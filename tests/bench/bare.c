/* The least that a HIP program does to run the smoke kernels, at the same sizes: it checks no value.
 * Usage: bare CODE_OBJECT */
#include <stdio.h>
#include <stdlib.h>

int hipMalloc(void **memory, size_t bytes);
int hipMemcpy(void *to, const void *from, size_t bytes, int kind);
int hipModuleLoad(void **module, const char *path);
int hipModuleGetFunction(void **function, void *module, const char *name);
int hipModuleLaunchKernel(void *function, unsigned groups_x, unsigned groups_y, unsigned groups_z,
                          unsigned items_x, unsigned items_y, unsigned items_z, unsigned shared_bytes,
                          void *stream, void **args, void **extra);

enum {
    TO_DEVICE = 1,
    TO_HOST = 2
};

static const struct {
    const char *name;
    unsigned groups[2];
    size_t buffers, bytes;
    unsigned values[3];
} RUNS[] = {
    {NULL, {0}, 1, 256 << 10},          {"smoke_elementwise", {4, 1}, 3, 4096, {0, 1005}},
    {"smoke_local", {4, 1}, 2, 4096},   {"smoke_atomics", {4, 1}, 2, 4096},
    {"smoke_scratch", {4, 1}, 2, 4096}, {"smoke_half", {4, 1}, 3, 2048},
    {"smoke_double", {4, 1}, 3, 8192},  {"smoke_matmul", {3, 2}, 3, 5600, {21, 35, 40}},
};

static void must(int status)
{
    if (status == 0)
        return;
    fprintf(stderr, "HIP gave error %d\n", status);
    exit(1);
}

int main(int argc, char **argv)
{
    static char host[256 << 10];
    void *module = NULL;
    must(argc == 2 ? hipModuleLoad(&module, argv[1]) : 1);
    for (size_t run = 0; run < sizeof RUNS / sizeof *RUNS; run++) {
        void *buffers[3] = {0};
        void *args[6];
        void *function = NULL;
        for (size_t i = 0; i < RUNS[run].buffers; i++) {
            must(hipMalloc(&buffers[i], RUNS[run].bytes));
            must(hipMemcpy(buffers[i], host, RUNS[run].bytes, TO_DEVICE));
            args[i] = (void *)&buffers[i];
        }
        for (size_t i = 0; i < 3; i++)
            args[RUNS[run].buffers + i] = (void *)&RUNS[run].values[i];
        if (RUNS[run].name) {
            must(hipModuleGetFunction(&function, module, RUNS[run].name));
            must(hipModuleLaunchKernel(function, RUNS[run].groups[0], RUNS[run].groups[1], 1, 256, 1, 1, 0,
                                       NULL, args, NULL));
        }
        must(hipMemcpy(host, buffers[0], RUNS[run].bytes, TO_HOST));
    }
    return 0;
}
