/* The objects behind the public handles, shared by the files of the core. */
#ifndef XLR_CORE_CORE_H
#define XLR_CORE_CORE_H

#include "core/util.h"

#include <pthread.h>

struct xlr_plugin {
    xlr_host host; /* first, so that the host's services can find their plugin */
    xlr_registry *registry;
    xlr_plugin *next;
    xlr_plugin_desc desc;
    union {
        xlr_platform_ops platform;
        xlr_blas_ops blas;
        xlr_dnn_ops dnn;
    } ops;

    pthread_mutex_t lock; /* held while loading and describing, each of which happens once */
    bool settled;
    bool described;
    xlr_state state;
    xlr_error *reason;
    char *library;
    char *version;
    void *data;
};

struct xlr_device {
    xlr_plugin *plugin;
    const xlr_platform_ops *ops;
    void *handle;
    xlr_device_info info;
};

struct xlr_buffer {
    xlr_device *device;
    void *memory;
    size_t bytes;
    bool imported;
};

#define XLR_REQUIRE(argument)                                                                   \
    do {                                                                                        \
        if (!(argument))                                                                        \
            return xlri_fail(XLR_INVALID_ARGUMENT, 0, "%s: `%s` is NULL", __func__, #argument); \
    } while (0)

/* Calls an operation of a plugin's table, or reports that the plugin lacks it. */
#define XLR_DISPATCH(plugin, table, operation, ...) \
    ((table)->operation ? (table)->operation(__VA_ARGS__) : xlri_unimplemented(plugin, #operation))

__attribute__((returns_nonnull))
xlr_error *xlri_unimplemented(const xlr_plugin *plugin, const char *operation);

/* Loads the plugin; an error if it is then not registered. */
xlr_error *xlri_plugin_require(xlr_plugin *plugin);

/* Copies a caller's sized struct into ours. What an older caller lacks becomes zero. A newer caller's extra
 * fields must be zero, since ignoring a request would give a wrong result. */
xlr_error *xlri_import(void *ours, size_t our_size, const void *theirs, size_t least, const char *what);

/* Checks that `buffer` is on `device` and holds `bytes` bytes from `offset`. */
xlr_error *xlri_buffer_check(const xlr_buffer *buffer, const xlr_device *device, size_t offset, size_t bytes,
                             const char *what);

#endif
