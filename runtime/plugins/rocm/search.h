/* What xlr_rocm_locate shares with the plugins. */
#ifndef XLR_PLUGINS_ROCM_SEARCH_H
#define XLR_PLUGINS_ROCM_SEARCH_H

#include "core/util.h"

#define XLR_HIP_LIBRARY "libamdhip64.so"

/* Visits the paths that the loader's cache has for `stem` in any version, until the visitor gives true. */
bool xlri_ldcache_each(const char *cache_file, const char *stem, bool (*visit)(void *user, const char *path),
                       void *user);

#endif
