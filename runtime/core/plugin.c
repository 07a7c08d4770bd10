/* What a caller can ask about one plugin. */
#include "core/core.h"

const char *xlr_plugin_name(const xlr_plugin *plugin)
{
    return xlri_is(plugin, XLRI_PLUGIN) ? plugin->desc.name : NULL;
}

xlr_kind xlr_plugin_kind(const xlr_plugin *plugin)
{
    return xlri_is(plugin, XLRI_PLUGIN) ? plugin->desc.kind : XLR_KIND_PLATFORM;
}

const char *xlr_plugin_platform(const xlr_plugin *plugin)
{
    return xlri_is(plugin, XLRI_PLUGIN) ? plugin->desc.platform : NULL;
}

xlr_error *xlr_plugin_locate(xlr_plugin *plugin, char **path)
{
    XLR_REQUIRE(path);
    *path = NULL;
    XLR_REQUIRE_HANDLE(plugin, XLRI_PLUGIN);
    return XLR_DISPATCH(plugin, &plugin->desc, locate, &plugin->host, path);
}

const char *xlr_plugin_reason(xlr_plugin *plugin)
{
    if (!xlri_is(plugin, XLRI_PLUGIN))
        return "there is no such plugin";
    return xlr_plugin_state(plugin) == XLR_STATE_REGISTERED ? NULL : xlr_error_message(plugin->reason);
}

const char *xlr_plugin_library(xlr_plugin *plugin)
{
    if (!xlri_is(plugin, XLRI_PLUGIN))
        return NULL;
    xlr_plugin_state(plugin);
    return plugin->library ? plugin->library : plugin->file;
}

const char *xlr_plugin_version(xlr_plugin *plugin)
{
    if (xlr_plugin_state(plugin) != XLR_STATE_REGISTERED)
        return NULL;
    pthread_mutex_lock(&plugin->lock);
    if (!plugin->described && plugin->desc.describe)
        plugin->desc.describe(plugin->data);
    plugin->described = true;
    pthread_mutex_unlock(&plugin->lock);
    return plugin->version;
}

const char *xlr_kind_name(xlr_kind kind)
{
    static const char *const names[] = {
        [XLR_KIND_PLATFORM] = "platform", [XLR_KIND_BLAS] = "blas", [XLR_KIND_DNN] = "dnn"};
    return (size_t)kind < XLR_COUNT(names) ? names[kind] : "unknown";
}

const char *xlr_state_name(xlr_state state)
{
    static const char *const names[] = {
        [XLR_STATE_REGISTERED] = "registered",     [XLR_STATE_NOT_INSTALLED] = "not-installed",
        [XLR_STATE_LOAD_FAILED] = "load-failed",   [XLR_STATE_MISSING_SYMBOL] = "missing-symbol",
        [XLR_STATE_INCOMPATIBLE] = "incompatible", [XLR_STATE_DUPLICATE] = "duplicate",
        [XLR_STATE_NO_PLATFORM] = "no-platform",
    };
    return (size_t)state < XLR_COUNT(names) ? names[state] : "unknown";
}
