/* The smoke kernels, in OpenCL C 1.2. The build compiles them for each gfx target; the opencl platform
 * compiles the same text at run time. Group sizes are fixed, and must match those in smoke.c.
 *
 * So that they also run on AMD's emulator, rocjitsu, the kernels avoid three things that it gets wrong:
 * groups of two dimensions on RDNA, local atomics whose result is unused, and double-precision literals. */

#define GROUP 256 /* several wavefronts on every GPU, so that barriers matter */
#define TILE 16
#define BINS 16
#define SLOTS 64

#ifdef WITHOUT_DEVICE_LIBRARY
/* Built ahead of time there is no library behind OpenCL's functions, only the compiler's builtins. */
#define LOCAL_X __builtin_amdgcn_workitem_id_x()
#define GROUP_X __builtin_amdgcn_workgroup_id_x()
#define GROUP_Y __builtin_amdgcn_workgroup_id_y()
#define ATOMIC_ADD(pointer, value) \
    __scoped_atomic_fetch_add(pointer, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#define BARRIER()                                              \
    do {                                                       \
        __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); \
        __builtin_amdgcn_s_barrier();                          \
        __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"); \
    } while (0)
#else
#define LOCAL_X ((uint)get_local_id(0))
#define GROUP_X ((uint)get_group_id(0))
#define GROUP_Y ((uint)get_group_id(1))
#define ATOMIC_ADD(pointer, value) atomic_add(pointer, value)
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#endif

#define INDEX (GROUP_X * GROUP + LOCAL_X)
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void

/* Arithmetic, arguments passed by value, and a last group that is only partly inside the data. */
KERNEL smoke_elementwise(global float *out, global const float *x, global const float *y, float scale,
                         uint count)
{
    uint i = INDEX;
    if (i < count)
        out[i] = scale * x[i] + y[i];
}

/* A prefix sum in local memory, read back in reverse: every value depends on other wavefronts' writes. */
KERNEL smoke_local(global uint *out, global const uint *in)
{
    local uint sums[GROUP];
    uint lane = LOCAL_X;
    sums[lane] = in[INDEX];
    for (uint distance = 1; distance < GROUP; distance *= 2) {
        BARRIER();
        uint earlier = lane >= distance ? sums[lane - distance] : 0;
        BARRIER();
        sums[lane] += earlier;
    }
    BARRIER();
    out[INDEX] = sums[GROUP - 1 - lane];
}

/* A weighted histogram by global atomics, and tickets drawn by a local one. A lost update or a ticket given
 * out twice changes the sums. */
KERNEL smoke_atomics(global uint *bins, global const uint *in)
{
    local uint next_ticket;
    uint value = in[INDEX];
    if (LOCAL_X == 0)
        next_ticket = 0;
    BARRIER();
    uint ticket = ATOMIC_ADD(&next_ticket, 1);
    ATOMIC_ADD(&bins[value % BINS], value);
    ATOMIC_ADD(&bins[BINS + ticket % BINS], ticket);
}

/* A private array indexed by data. Being volatile it cannot live in registers, so the runtime has to set up
 * scratch memory. */
KERNEL smoke_scratch(global uint *out, global const uint *in)
{
    volatile uint slots[SLOTS];
    uint value = in[INDEX];
    for (uint i = 0; i < SLOTS; i++)
        slots[i] = value * (2 * i + 1) + i;
    for (uint i = 0; i < 8; i++)
        value = (value >> 3) ^ slots[value % SLOTS];
    out[INDEX] = value;
}

/* Products that need rounding. A device without half arithmetic rounds the exact product, to the same value.
 */
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
KERNEL smoke_half(global half *out, global const half *x, global const half *y)
{
    uint i = INDEX;
#ifdef cl_khr_fp16
    out[i] = x[i] * y[i];
#else
    vstore_half_rte(vload_half(i, x) * vload_half(i, y), i, out);
#endif
}

/* Results of up to 51 bits, which single precision cannot hold. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
KERNEL smoke_double(global double *out, global const double *x, global const double *y)
{
    uint i = INDEX;
    out[i] = x[i] * y[i] + x[i];
}
#endif

/* C = A B through tiles in local memory, on a two-dimensional grid with ragged edges. */
KERNEL smoke_matmul(global float *c, global const float *a, global const float *b, uint m, uint n, uint k)
{
    local float a_tile[TILE][TILE];
    local float b_tile[TILE][TILE];
    uint x = LOCAL_X % TILE;
    uint y = LOCAL_X / TILE;
    uint row = GROUP_Y * TILE + y;
    uint column = GROUP_X * TILE + x;
    float sum = 0;
    for (uint start = 0; start < k; start += TILE) {
        a_tile[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
        b_tile[y][x] = column < n && start + y < k ? b[(start + y) * n + column] : 0;
        BARRIER();
        for (uint i = 0; i < TILE; i++)
            sum += a_tile[y][i] * b_tile[i][x];
        BARRIER();
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}
