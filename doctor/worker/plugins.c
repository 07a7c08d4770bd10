/* Loads one plugin or library, or lists one platform's devices. */
#include "doctor/worker/verbs.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

static int add_loaded(struct dl_phdr_info *file, size_t size, void *paths)
{
    (void)size;
    if (*file->dlpi_name)
        json_array_append_new(paths, json_text(file->dlpi_name));
    return 0;
}

/* Every library in the process, by the path that the loader found it at. */
static json_t *loaded_files(void)
{
    json_t *paths = json_array();
    dl_iterate_phdr(add_loaded, paths);
    return paths;
}

/* For a library that is no plugin. HIP comes first, as it does in programs. */
void work_open(const struct work *work)
{
    const char *path = strchr(work->subject, ' ') + 1;
    struct texts symbols = text_split(text_copy(work->subject, strcspn(work->subject, " ")), ',');
    send_begin("load");
    xlr_plugin_state(xlr_registry_find(work->registry, "rocm"));
    send_step(format("dlopen(%s)", path_base(path)));
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const char *reason = library ? NULL : format("%s", dlerror());
    struct texts missing = {0};
    EACH (symbol, symbols)
        if (library && !dlsym(library, *symbol))
            texts_add(&missing, *symbol);
    if (missing.count)
        reason = format("%s lacks %s", path, texts_join(missing, ", "));
    send_result(NULL, json_pack("{si so so}", "state", reason ? XLR_STATE_LOAD_FAILED : XLR_STATE_REGISTERED,
                                "message", json_text(reason), "loaded", loaded_files()));
}

void work_load(const struct work *work)
{
    xlr_plugin *plugin = xlr_registry_find(work->registry, work->subject);
    send_begin("load");
    xlr_state state = xlr_plugin_state(plugin);
    /* Asking HIP for its version would start the GPUs. */
    const char *version = xlr_plugin_kind(plugin) == XLR_KIND_PLATFORM ? NULL : xlr_plugin_version(plugin);
    send_result(NULL, json_pack("{si so so so so}", "state", (int)state, "loaded", loaded_files(), "message",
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

xlr_plugin *find_plugin(struct work *work, const char *name)
{
    if (!xlr_registry_find(work->registry, name))
        open_registry(work, true);
    return xlr_registry_find(work->registry, name);
}

xlr_error *open_named_device(struct work *work, const char *name, xlr_device **device)
{
    const char *colon = strrchr(name, ':');
    return xlr_device_open(find_plugin(work, text_copy(name, (size_t)(colon - name))),
                           strtoul(colon + 1, NULL, 10), device);
}

void work_outside(const struct work *work)
{
    struct work own = *work;
    json_t *plugins = json_array();
    send_begin("outside");
    open_registry(&own, true);
    xlr_plugin *plugin = NULL;
    for (size_t i = 0; (plugin = xlr_registry_at(own.registry, i)); i++) {
        if (xlr_registry_at(work->registry, i))
            continue;
        send_step(format("loading %s", xlr_plugin_name(plugin)));
        json_array_append_new(plugins, json_pack("{so ss so ss so so so sn}", "name",
                                                 json_text(xlr_plugin_name(plugin)), "kind",
                                                 xlr_kind_name(xlr_plugin_kind(plugin)), "platform",
                                                 json_text(text_or(xlr_plugin_platform(plugin), NULL)),
                                                 "state", xlr_state_name(xlr_plugin_state(plugin)), "reason",
                                                 json_text(xlr_plugin_reason(plugin)), "library",
                                                 json_text(xlr_plugin_library(plugin)), "version",
                                                 json_text(xlr_plugin_version(plugin)), "devices_error"));
    }
    send_result(NULL, json_pack("{so}", "plugins", plugins));
}

bool list_devices(const struct work *work)
{
    struct work own = *work;
    send_begin("devices");
    xlr_plugin *platform = find_plugin(&own, work->subject);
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
    return send_result(error, json_pack("{so so}", "devices", devices, "version", json_text(version))) &&
           count == 1;
}

void work_devices(const struct work *work)
{
    list_devices(work);
}
