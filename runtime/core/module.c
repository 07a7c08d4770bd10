/* Modules and kernel launches. */
#include "core/core.h"

struct xlr_module {
    xlr_device *device;
    void *handle;
    const char *target;
};

xlr_error *xlr_module_load(xlr_device *device, const xlr_program *program, xlr_module **module)
{
    XLR_REQUIRE(module);
    *module = NULL;
    XLR_REQUIRE(device);
    xlr_program ours;
    XLR_TRY(
        xlri_import(&ours, sizeof ours, program, XLR_SIZE_THROUGH(xlr_program, object_count), "xlr_program"));
    for (size_t i = 0; i < ours.object_count; i++)
        if (!ours.objects || !ours.objects[i].target || !ours.objects[i].data)
            return xlri_fail(XLR_INVALID_ARGUMENT, 0, "code object %zu lacks its target or its data", i);
    xlr_module *made = calloc(1, sizeof *made);
    if (!made)
        return xlri_no_memory();
    made->device = device;
    xlr_error *error = XLR_DISPATCH(device->plugin, device->ops, load_module, device->handle, &ours,
                                    &made->handle, &made->target);
    if (error)
        free(made);
    else
        *module = made;
    return error;
}

void xlr_module_unload(xlr_module *module)
{
    if (module && module->device->ops->unload_module)
        module->device->ops->unload_module(module->device->handle, module->handle);
    free(module);
}

const char *xlr_module_target(const xlr_module *module)
{
    return module ? module->target : NULL;
}

/* Turns an argument into the plain value that platforms take. */
static xlr_error *lower(const xlr_device *device, const xlr_arg *arg, size_t index, xlr_arg *value)
{
    if (arg->buffer && arg->buffer->device != device)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "argument %zu is a buffer of another device", index);
    if (!arg->buffer && (!arg->value || arg->bytes == 0))
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "argument %zu is neither a buffer nor a value", index);
    *value =
        arg->buffer ? (xlr_arg){.value = (const void *)&arg->buffer->memory, .bytes = sizeof(void *)} : *arg;
    return NULL;
}

xlr_error *xlr_module_launch(xlr_module *module, const xlr_launch *launch)
{
    XLR_REQUIRE(module);
    xlr_launch ours;
    XLR_TRY(xlri_import(&ours, sizeof ours, launch, XLR_SIZE_THROUGH(xlr_launch, arg_count), "xlr_launch"));
    XLR_REQUIRE(launch->kernel);
    if (ours.arg_count)
        XLR_REQUIRE(launch->args);
    for (int axis = 0; axis < 3; axis++) {
        ours.groups[axis] += ours.groups[axis] == 0;
        ours.group_size[axis] += ours.group_size[axis] == 0;
    }
    xlr_device *device = module->device;
    XLR_AUTO_FREE xlr_arg *values = calloc(ours.arg_count ? ours.arg_count : 1, sizeof *values);
    if (!values)
        return xlri_no_memory();
    for (size_t i = 0; i < ours.arg_count; i++)
        XLR_TRY(lower(device, &ours.args[i], i, &values[i]));
    ours.args = values;
    return XLR_DISPATCH(device->plugin, device->ops, launch, device->handle, module->handle, &ours);
}
