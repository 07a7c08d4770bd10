#include "plugins/vendor.h"

#include <dlfcn.h>
#include <string.h>

static xlr_error *resolve(struct xlri_vendor *vendor, const char *path, const struct xlri_symbol *symbols)
{
    XLR_AUTO_FREE char *missing = NULL;
    bool complete = true;
    for (const struct xlri_symbol *symbol = symbols; symbol->name; symbol++) {
        void *address = dlsym(vendor->library, symbol->name);
        memcpy((char *)vendor + symbol->offset, (const void *)&address, sizeof address);
        if (!address && !symbol->optional) {
            complete = false;
            xlri_list_add(&missing, symbol->name);
        }
    }
    if (complete)
        return NULL;
    return vendor->host->error(XLR_MISSING_SYMBOL, 0, "%s lacks %s", path,
                               missing ? missing : "entry points");
}

xlr_error *xlri_vendor_open(const xlr_host *host, const char *path, const struct xlri_symbol *symbols,
                            size_t size, void **api)
{
    const char *slash = strrchr(path, '/');
    XLR_AUTO_FREE char *call = xlri_format("dlopen(%s)", slash ? slash + 1 : path);
    struct xlri_vendor *vendor = call ? calloc(1, size) : NULL;
    if (!vendor)
        return xlri_no_memory();
    host->trace(host, call);
    vendor->host = host;
    vendor->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    xlr_error *error =
        vendor->library ? resolve(vendor, path, symbols) : xlri_fail(XLR_LOAD_FAILED, 0, "%s", dlerror());
    if (error)
        free(vendor);
    else
        *api = vendor;
    return error;
}

void xlri_vendor_version(const struct xlri_vendor *vendor, size_t major, size_t minor, size_t patch)
{
    XLR_AUTO_FREE char *version = xlri_format("%zu.%zu.%zu", major, minor, patch);
    vendor->host->identify(vendor->host, NULL, version);
}
