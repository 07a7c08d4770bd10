/* Loads one plugin, or lists one platform's devices. */
#include "doctor/worker/verbs.h"

void work_load(const struct work *work)
{
    xlr_plugin *plugin = xlr_registry_find(work->registry, work->subject);
    send_begin("load");
    xlr_state state = xlr_plugin_state(plugin);
    /* Asking HIP for its version would start the GPUs. */
    const char *version = xlr_plugin_kind(plugin) == XLR_KIND_PLATFORM ? NULL : xlr_plugin_version(plugin);
    send_result(NULL, json_pack("{si so so so}", "state", (int)state, "message",
                                json_text(xlr_plugin_reason(plugin)), "library",
                                json_text(xlr_plugin_library(plugin)), "version", json_text(version)));
}

static json_t *device_json(const xlr_device_info *info)
{
    static const char *const types[] = {
        [XLR_DEVICE_CPU] = "cpu", [XLR_DEVICE_GPU] = "gpu", [XLR_DEVICE_OTHER] = "other"};
    return json_pack("{so so so ss so so}", "name", json_text(info->name), "target", json_text(info->target),
                     "pci", json_text(info->pci), "type", types[info->type], "compute_units",
                     json_known(info->compute_units), "memory_bytes", json_known(info->memory_bytes));
}

void work_devices(const struct work *work)
{
    xlr_plugin *platform = xlr_registry_find(work->registry, work->subject);
    send_begin("devices");
    json_t *devices = json_array();
    size_t count = 0;
    xlr_error *error = xlr_device_count(platform, &count);
    for (size_t ordinal = 0; ordinal < count && !error; ordinal++) {
        xlr_device *device = NULL;
        error = xlr_device_open(platform, ordinal, &device);
        if (!error)
            json_array_append_new(devices, device_json(xlr_device_get_info(device)));
    }
    const char *version = error ? NULL : xlr_plugin_version(platform);
    send_result(error, json_pack("{so so}", "devices", devices, "version", json_text(version)));
}
