/* What xlr_rocm_locate shares with the plugins. */
#ifndef XLR_PLUGINS_ROCM_SEARCH_H
#define XLR_PLUGINS_ROCM_SEARCH_H

#include "core/util.h"

#define XLR_HIP_LIBRARY "libamdhip64.so"

/* The first path that the loader's cache has for `stem` in any version, to free(); or NULL. */
char *xlri_ldcache_find(const char *cache_file, const char *stem);

#endif
