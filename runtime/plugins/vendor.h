/* Opens a vendor's library and resolves its entry points. */
#ifndef XLR_PLUGINS_VENDOR_H
#define XLR_PLUGINS_VENDOR_H

#include "core/util.h"

/* Every struct of a vendor's entry points begins with this. */
struct xlri_vendor {
    const xlr_host *host;
    void *library;
};

struct xlri_symbol {
    const char *name;
    size_t offset; /* of the function pointer in the vendor's struct */
    bool optional;
};

#define XLR_SYMBOL(api, function) {#function, offsetof(api, function), false}
#define XLR_OPTIONAL_SYMBOL(api, function) {#function, offsetof(api, function), true}

/* Announces the call, then makes it. */
#define XLR_CALL(api, function, ...) \
    ((api)->vendor.host->trace((api)->vendor.host, #function), (api)->function(__VA_ARGS__))

/* Returns XLR_UNIMPLEMENTED unless the library has this optional entry point. */
#define XLR_NEED(api, function)                                                                 \
    do {                                                                                        \
        if (!(api)->function)                                                                   \
            return xlri_fail(XLR_UNIMPLEMENTED, 0, "the vendor's library lacks %s", #function); \
    } while (0)

/* Allocates a vendor's struct of `size` bytes, to free(), and fills it from the library at `path`. `symbols`
 * ends with an empty entry. An error names every missing symbol. The library is never closed: vendors'
 * threads and exit handlers outlive their last call. */
xlr_error *xlri_vendor_open(const xlr_host *host, const char *path, const struct xlri_symbol *symbols,
                            size_t size, void **api);

/* Records a library's version as "major.minor.patch". */
void xlri_vendor_version(const struct xlri_vendor *vendor, size_t major, size_t minor, size_t patch);

#endif
