/* Finds ROCm's libraries by reading files alone. */
#ifndef XLR_PLUGINS_ROCM_SEARCH_H
#define XLR_PLUGINS_ROCM_SEARCH_H

#include "core/util.h"

#define XLR_HIP_LIBRARY "libamdhip64.so"

/* Finds the library `stem` (such as "librocblas.so") in any major version, and gives a path to free().
 *
 * With host->rocm_path, only that prefix is searched. Otherwise the order is LD_LIBRARY_PATH, ROCM_PATH,
 * CONDA_PREFIX, /opt/rocm, the loader's cache, the system's folders and the newest /opt/rocm-*: programs built
 * for ROCm carry their prefix as a run path, which the loader tries before its cache. A library other than HIP
 * is first looked for beside HIP. */
xlr_error *xlri_rocm_find(const xlr_host *host, const char *stem, char **path);

/* The first path that the loader's cache has for `stem` in any version, to free(); or NULL. */
char *xlri_ldcache_find(const char *cache_file, const char *stem);

#endif
