/* The opencl platform: devices, memory, and kernels built from source. */
#include "plugins/builtin.h"
#include "plugins/opencl/opencl.h"

struct device {
    const struct opencl *api;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    char *name;
};

static xlr_error *device_count(void *state, size_t *count)
{
    cl_device_id unused = NULL;
    return xlri_opencl_devices(state, 0, &unused, count);
}

static void close_device(void *handle)
{
    struct device *device = handle;
    if (device->queue) {
        XLR_CALL(device->api, clFinish, device->queue);
        XLR_CALL(device->api, clReleaseCommandQueue, device->queue);
    }
    if (device->context)
        XLR_CALL(device->api, clReleaseContext, device->context);
    free(device->name);
    free(device);
}

static xlr_error *query(const struct device *device, cl_device_info what, void *value, size_t bytes)
{
    return OPENCL_CALL(device->api, clGetDeviceInfo, device->id, what, bytes, value, NULL);
}

static xlr_error *describe(struct device *device, xlr_device_info *info)
{
    size_t length = 0;
    XLR_TRY(OPENCL_CALL(device->api, clGetDeviceInfo, device->id, CL_DEVICE_NAME, 0, NULL, &length));
    device->name = calloc(1, length + 1);
    if (!device->name)
        return xlri_no_memory();
    cl_device_type type = 0;
    XLR_TRY(query(device, CL_DEVICE_NAME, device->name, length));
    XLR_TRY(query(device, CL_DEVICE_TYPE, &type, sizeof type));
    XLR_TRY(query(device, CL_DEVICE_MAX_COMPUTE_UNITS, &info->compute_units, sizeof(cl_uint)));
    XLR_TRY(query(device, CL_DEVICE_GLOBAL_MEM_SIZE, &info->memory_bytes, sizeof(cl_ulong)));
    info->name = device->name;
    info->type = XLR_DEVICE_OTHER;
    if (type & CL_DEVICE_TYPE_CPU)
        info->type = XLR_DEVICE_CPU;
    else if (type & CL_DEVICE_TYPE_GPU)
        info->type = XLR_DEVICE_GPU;
    return NULL;
}

static xlr_error *attach(struct device *device, size_t ordinal, xlr_device_info *info)
{
    const struct opencl *api = device->api;
    size_t count = 0;
    XLR_TRY(xlri_opencl_devices(api, ordinal, &device->id, &count));
    XLR_TRY(describe(device, info));
    cl_int status = CL_SUCCESS;
    device->context = XLR_CALL(api, clCreateContext, NULL, 1, &device->id, NULL, NULL, &status);
    XLR_TRY(xlri_opencl_check(api, "clCreateContext", status));
    device->queue = XLR_CALL(api, clCreateCommandQueue, device->context, device->id, 0, &status);
    return xlri_opencl_check(api, "clCreateCommandQueue", status);
}

static xlr_error *open_device(void *state, size_t ordinal, void **handle, xlr_device_info *info)
{
    struct device *device = calloc(1, sizeof *device);
    if (!device)
        return xlri_no_memory();
    device->api = state;
    xlr_error *error = attach(device, ordinal, info);
    if (error)
        close_device(device);
    else
        *handle = device;
    return error;
}

static xlr_error *synchronize(void *handle)
{
    const struct device *device = handle;
    return OPENCL_CALL(device->api, clFinish, device->queue);
}

static xlr_error *allocate(void *handle, size_t bytes, void **memory)
{
    const struct device *device = handle;
    cl_int status = CL_SUCCESS;
    *memory = XLR_CALL(device->api, clCreateBuffer, device->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    return xlri_opencl_check(device->api, "clCreateBuffer", status);
}

static void release(void *handle, void *memory)
{
    XLR_CALL(((const struct device *)handle)->api, clReleaseMemObject, memory);
}

static xlr_error *write_memory(void *handle, void *to, size_t offset, const void *from, size_t bytes)
{
    const struct device *device = handle;
    return OPENCL_CALL(device->api, clEnqueueWriteBuffer, device->queue, to, CL_TRUE, offset, bytes, from, 0,
                       NULL, NULL);
}

static xlr_error *read_memory(void *handle, void *from, size_t offset, void *to, size_t bytes)
{
    const struct device *device = handle;
    return OPENCL_CALL(device->api, clEnqueueReadBuffer, device->queue, from, CL_TRUE, offset, bytes, to, 0,
                       NULL, NULL);
}

static xlr_error *copy_memory(void *handle, void *to, size_t to_offset, void *from, size_t from_offset,
                              size_t bytes)
{
    const struct device *device = handle;
    return OPENCL_CALL(device->api, clEnqueueCopyBuffer, device->queue, from, to, from_offset, to_offset,
                       bytes, 0, NULL, NULL);
}

static xlr_error *build_failure(const struct device *device, cl_program program, cl_int status)
{
    const struct opencl *api = device->api;
    size_t length = 0;
    XLR_CALL(api, clGetProgramBuildInfo, program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &length);
    XLR_AUTO_FREE char *log = calloc(1, length + 1);
    if (!log)
        return xlri_no_memory();
    XLR_CALL(api, clGetProgramBuildInfo, program, device->id, CL_PROGRAM_BUILD_LOG, length, log, NULL);
    return api->vendor.host->error(XLR_VENDOR_ERROR, status, "clBuildProgram returned OpenCL error %d: %s",
                                   status, log);
}

static void unload_module(void *handle, void *module)
{
    XLR_CALL(((const struct device *)handle)->api, clReleaseProgram, module);
}

static xlr_error *load_module(void *handle, const xlr_program *program, void **module, const char **target)
{
    const struct device *device = handle;
    const struct opencl *api = device->api;
    const char *source = program->source;
    if (!source)
        return api->vendor.host->error(XLR_NO_CODE, 0, "the opencl platform needs the program's source");
    cl_int status = CL_SUCCESS;
    *target = NULL;
    *module = XLR_CALL(api, clCreateProgramWithSource, device->context, 1, &source, NULL, &status);
    XLR_TRY(xlri_opencl_check(api, "clCreateProgramWithSource", status));
    status = XLR_CALL(api, clBuildProgram, *module, 1, &device->id, "-cl-std=CL1.2", NULL, NULL);
    if (status == CL_SUCCESS)
        return NULL;
    xlr_error *error = build_failure(device, *module, status);
    unload_module(handle, *module);
    return error;
}

static xlr_error *enqueue(const struct device *device, cl_kernel kernel, const xlr_launch *launch)
{
    for (size_t i = 0; i < launch->arg_count; i++)
        XLR_TRY(OPENCL_CALL(device->api, clSetKernelArg, kernel, (cl_uint)i, launch->args[i].bytes,
                            launch->args[i].value));
    size_t global[3];
    size_t local[3];
    for (int axis = 0; axis < 3; axis++) {
        local[axis] = launch->group_size[axis];
        global[axis] = local[axis] * launch->groups[axis];
    }
    return OPENCL_CALL(device->api, clEnqueueNDRangeKernel, device->queue, kernel, 3, NULL, global, local, 0,
                       NULL, NULL);
}

/* A cl_kernel holds its arguments, so threads cannot share one: each launch makes its own. */
static xlr_error *launch_kernel(void *handle, void *module, const xlr_launch *launch)
{
    const struct device *device = handle;
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = XLR_CALL(device->api, clCreateKernel, module, launch->kernel, &status);
    XLR_TRY(xlri_opencl_check(device->api, "clCreateKernel", status));
    xlr_error *error = enqueue(device, kernel, launch);
    XLR_CALL(device->api, clReleaseKernel, kernel);
    return error;
}

static const xlr_platform_ops OPS = {
    .size = sizeof OPS,
    .device_count = device_count,
    .open = open_device,
    .close = close_device,
    .synchronize = synchronize,
    .allocate = allocate,
    .release = release,
    .write = write_memory,
    .read = read_memory,
    .copy = copy_memory,
    .load_module = load_module,
    .unload_module = unload_module,
    .launch = launch_kernel,
};

const xlr_plugin_desc xlri_opencl_plugin = {
    .size = sizeof(xlr_plugin_desc),
    .abi = XLR_PLUGIN_ABI,
    .kind = XLR_KIND_PLATFORM,
    .name = "opencl",
    .ops = &OPS,
    .load = xlri_opencl_load,
    .unload = free,
};
