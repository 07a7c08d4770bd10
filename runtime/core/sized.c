#include "core/core.h"

xlr_error *xlri_import_other(void *ours, size_t our_size, const void *theirs, size_t least, const char *what)
{
    memset(ours, 0, our_size);
    if (!theirs)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "the %s is NULL", what);
    size_t size = *(const size_t *)theirs;
    enum {
        LARGEST_PLAUSIBLE = 4096
    };
    if (size < least || size > LARGEST_PLAUSIBLE)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "%s.size is %zu: set it to sizeof(%s)", what, size, what);
    for (size_t i = our_size; i < size; i++)
        if (((const unsigned char *)theirs)[i])
            return xlri_fail(XLR_UNIMPLEMENTED, 0, "the %s uses a field that libxlr %s does not know", what,
                             XLR_VERSION);
    memcpy(ours, theirs, size < our_size ? size : our_size);
    *(size_t *)ours = our_size;
    return NULL;
}

xlr_error *xlri_unimplemented(const xlr_plugin *plugin, const char *operation)
{
    return xlri_fail(XLR_UNIMPLEMENTED, 0, "the %s plugin does not implement %s", plugin->desc.name,
                     operation);
}
