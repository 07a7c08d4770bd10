/* rocm-doctor devices */
#include "doctor/base/clock.h"
#include "doctor/check/verdict.h"
#include "doctor/cli/options.h"
#include "doctor/report/json.h"
#include "doctor/report/terminal.h"

#include <stdio.h>

/* One plugin, with a child that loads it and, for a platform, one that lists its devices. */
struct entry {
    const xlr_plugin *plugin;
    const struct job *load, *devices;
};
struct entries LIST(struct entry);

static struct entries gather(xlr_registry *registry, const struct settings *settings)
{
    struct facts facts = {.settings = *settings, .rocm = find_rocm(settings->rocm)};
    struct entries entries = {0};
    struct orders orders = {0};
    for (const xlr_plugin *plugin; (plugin = xlr_registry_at(registry, entries.count));) {
        struct entry *entry = APPEND(entries);
        entry->plugin = plugin;
        entry->load = order_rocm_job(&orders, &facts, "load", xlr_plugin_name(plugin))->job;
        if (xlr_plugin_kind(plugin) == XLR_KIND_PLATFORM)
            entry->devices = order_rocm_job(&orders, &facts, "devices", xlr_plugin_name(plugin))->job;
    }
    progress_show("loading plugins");
    jobs_run(orders, now() + (settings->timeout * 0.9));
    progress_show(NULL);
    jobs_clean_up();
    return entries;
}

/* NULL if the task returned without an error. */
static const char *trouble(const struct task *task)
{
    const char *where = task->step ? format(" in %s", task->step) : "";
    switch (task->outcome) {
    case TASK_RETURNED:
        return task->code == XLR_OK ? NULL : task->message;
    case TASK_CRASHED:
        return format("crashed%s (%s)", where, task->message);
    case TASK_NO_CHILD:
        return format("no process could be started: %s", task->message);
    default:
        return format("no answer%s", where);
    }
}

/* Adds the plugin and its devices to the document. Gives whether it answered every question. */
static bool describe(const struct entry *entry, json_t *plugins, json_t *devices)
{
    const struct task *load = job_task(entry->load, "load");
    xlr_state state = trouble(load) ? XLR_STATE_LOAD_FAILED : (xlr_state)json_get_number(load->data, "state");
    const struct task *listing =
        entry->devices && state == XLR_STATE_REGISTERED ? job_task(entry->devices, "devices") : NULL;
    const char *name = xlr_plugin_name(entry->plugin);
    json_array_append_new(plugins,
                          json_pack("{ss ss ss ss so so so so}", "name", name, "kind",
                                    xlr_kind_name(xlr_plugin_kind(entry->plugin)), "platform",
                                    xlr_plugin_platform(entry->plugin), "state", xlr_state_name(state),
                                    "reason", json_text(text_or(trouble(load), load->message)), "library",
                                    json_text(json_get_text(load->data, "library")), "version",
                                    json_text(json_get_text((listing ? listing : load)->data, "version")),
                                    "devices_error", json_text(listing ? trouble(listing) : NULL)));
    json_t *found = listing ? json_object_get(listing->data, "devices") : NULL;
    for (size_t i = 0; i < json_array_size(found); i++) {
        json_t *device = json_pack("{ss sI}", "platform", name, "ordinal", (json_int_t)i);
        json_object_update(device, json_array_get(found, i));
        json_array_append_new(devices, device);
    }
    return !trouble(load) && !(listing && trouble(listing));
}

static const char *member(const json_t *object, const char *key, const char *before)
{
    const char *text = json_get_text(object, key);
    return text ? format("%s%s", before, text) : "";
}

static void print_lists(const json_t *plugins, const json_t *devices)
{
    puts("Devices");
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        uint64_t bytes = (uint64_t)json_get_number(device, "memory_bytes");
        print_hanging(
            format("  %-9s %-5s ",
                   format("%s:%ld", member(device, "platform", ""), (long)json_get_number(device, "ordinal")),
                   member(device, "type", "")),
            format("%s%s%s%s", member(device, "name", ""), member(device, "target", ", "),
                   member(device, "pci", ", "), bytes ? format(", %s", text_bytes(bytes)) : ""));
    }
    puts("\nPlugins");
    for (size_t i = 0; i < json_array_size(plugins); i++) {
        const json_t *plugin = json_array_get(plugins, i);
        const char *detail =
            text_or(member(plugin, "reason", ""),
                    format("%s%s", member(plugin, "library", ""), member(plugin, "version", ", version ")));
        print_hanging(format("  %-9s %-9s %-14s ", member(plugin, "name", ""), member(plugin, "kind", ""),
                             member(plugin, "state", "")),
                      format("%s%s", text_or(detail, "built in"),
                             member(plugin, "devices_error", "; listing its devices: ")));
    }
}

static int run(const struct options *options)
{
    struct settings settings;
    struct options as_smoke = *options;
    as_smoke.level = "smoke";
    const char *problem = read_settings(&as_smoke, &settings);
    xlr_registry *registry = NULL;
    xlr_error *error = problem ? NULL : xlr_registry_create(NULL, &registry);
    if (problem || error)
        return usage_error(options, "%s", text_or(problem, xlr_error_message(error)));

    json_t *plugins = json_array();
    json_t *devices = json_array();
    bool answered = true;
    struct entries entries = gather(registry, &settings);
    EACH (entry, entries)
        answered &= describe(entry, plugins, devices);
    xlr_registry_destroy(registry);
    json_t *document = json_pack("{so so}", "devices", devices, "plugins", plugins);
    if (options->json) {
        print_document(document);
    } else {
        print_lists(plugins, devices);
        json_decref(document);
    }
    return answered ? EXIT_FINE : EXIT_FAULT;
}

const struct command DEVICES_COMMAND = {
    .name = "devices",
    .summary = "List the compute devices, and each plugin's state",
    .options =
        (const struct option_spec[]){
            OPTION("rocm", rocm, "DIR", "the ROCm to use, in place of the one that programs would load"),
            OPTION("timeout", timeout, "SECONDS", "the deadline; 30 by default"),
            {0},
        },
    .epilogue = "Exit status: 1 if a vendor's library crashed, hung or could not list its devices, else 0.",
    .run = run,
};
