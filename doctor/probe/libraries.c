/* Loads each of ROCm's libraries in a child, and reads from its files what it needs and what code it holds.
 */
#include "doctor/base/glob.h"
#include "doctor/probe/probes.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *stem;
    const char *plugin;  /* libxlr's for it, or else */
    const char *symbols; /* what it must have */
    const char *kernel_folder, *folder_variable;
} LIBRARIES[LIBRARY_COUNT] = {
    [LIB_HIP] = {"HIP", "libamdhip64.so", "rocm"},
    [LIB_ROCBLAS] = {"rocBLAS", "librocblas.so", "rocblas", NULL, "rocblas", "ROCBLAS_TENSILE_LIBPATH"},
    [LIB_MIOPEN] = {"MIOpen", "libMIOpen.so", "miopen"},
    [LIB_HIPBLASLT] = {"hipBLASLt", "libhipblaslt.so", NULL, "hipblasLtCreate", "hipblaslt",
                       "HIPBLASLT_TENSILE_LIBPATH"},
    [LIB_RCCL] = {"RCCL", "librccl.so", NULL, "ncclCommInitRank"},
    [LIB_HIPDNN] = {"hipDNN", "libhipdnn_backend.so", NULL, "hipdnnCreate"},
};

/* What hipDNN's PluginCore.cpp and EnginePlugin.cpp ask of every engine plugin. */
#define ENGINE_SYMBOLS                                                                               \
    "hipdnnPluginGetName hipdnnPluginGetVersion hipdnnPluginGetType hipdnnPluginGetLastErrorString " \
    "hipdnnEnginePluginGetAllEngineIds hipdnnEnginePluginCreate hipdnnEnginePluginExecuteOpGraph"

static const struct job *order_open(struct orders *orders, const struct facts *facts, const char *path,
                                    const char *symbols)
{
    return order_rocm_job(orders, facts, "open", format("%s %s", texts_join(text_words(symbols), ","), path))
        ->job;
}

/* Tensile's index files say which targets it serves. Old builds have one index for all, and then only the
 * other files' names tell. */
static struct units tensile_targets(const char *folder)
{
    static const char *const patterns[] = {"TensileLibrary_lazy_gfx*", "TensileLibrary_gfx*.dat*",
                                           "TensileLibrary_gfx*.yaml", "*gfx*co"};
    struct texts targets = {0};
    bool one_index = glob_first(folder, "TensileLibrary.*");
    for (size_t i = 0; i < LENGTH(patterns) - !one_index; i++)
        for (int depth = 0; depth < 2; depth++) {
            struct texts paths =
                glob_paths(format("%s/%s%s", glob_literal(folder), depth ? "gfx*/" : "", patterns[i]));
            EACH (path, paths)
                if (target_in_name(path_base(*path)) && file_size(*path))
                    texts_add_once(&targets, target_in_name(path_base(*path)));
        }
    struct units units = {0};
    *APPEND(units) = targets;
    return units;
}

static void find_kernel_files(enum library_id id, struct library *library)
{
    const char *variable = LIBRARIES[id].folder_variable;
    const char *home = path_folder(library->path);
    const char *name = LIBRARIES[id].kernel_folder;
    /* Debian puts the library's version in between. */
    const char *major = path_base(library->path) + strlen(LIBRARIES[id].stem);
    library->kernel_folder = text_or(getenv(variable), NULL);
    library->folder_variable = library->kernel_folder ? variable : NULL;
    if (!library->kernel_folder)
        library->kernel_folder =
            text_or(glob_first(home, format("%s/library", name)),
                    glob_first(home, format("%s/%s*/library", name, major + (*major == '.'))));
    if (!library->kernel_folder)
        library->kernel_folder = glob_first(home, format("%s/*/library", name));
    if (library->kernel_folder)
        library->kernel_files = tensile_targets(library->kernel_folder);
}

static void examine(struct facts *facts, enum library_id id)
{
    struct library *library = &facts->libraries[id];
    library->closure = closure_for(facts);
    closure_load(&library->closure, facts->rocm.hip);
    if (id == LIB_HIP)
        return;
    closure_load(&library->closure, library->path);
    library->code = read_code_file(library->path);
    if (LIBRARIES[id].kernel_folder)
        find_kernel_files(id, library);
}

static void order_engines(struct orders *orders, struct facts *facts)
{
    const char *usual = format("%s/hipdnn_plugins/engines", path_folder(facts->libraries[LIB_HIPDNN].path));
    facts->engine_folder = text_or(getenv("HIPDNN_PLUGIN_DIR"), usual);
    struct texts paths = glob_paths(format("%s/*.so", glob_literal(facts->engine_folder)));
    EACH (path, paths)
        *APPEND(facts->engines) =
            (struct engine_plugin){*path, order_open(orders, facts, *path, ENGINE_SYMBOLS)};
}

static void load(const struct request *request, enum library_id first, enum library_id last)
{
    struct facts *facts = request->facts;
    struct orders orders = {0};
    for (enum library_id id = first; id <= last; id++) {
        struct library *library = &facts->libraries[id];
        library->name = LIBRARIES[id].name;
        library->path = find_rocm_library(facts, LIBRARIES[id].stem);
        if (!library->path) {
            const char *link = glob_first(path_folder(facts->rocm.hip), format("%s*", LIBRARIES[id].stem));
            library->dangling = link && !same_file(link, link) ? link : NULL;
            continue;
        }
        const char *hip_beside = glob_first(path_folder(library->path), "libamdhip64.so*");
        library->foreign = hip_beside &&
                           !same_file(path_folder(library->path), path_folder(facts->rocm.hip)) &&
                           !same_file(hip_beside, facts->rocm.hip);
        library->load = LIBRARIES[id].plugin
                            ? order_rocm_job(&orders, facts, "load", LIBRARIES[id].plugin)->job
                            : order_open(&orders, facts, library->path, LIBRARIES[id].symbols);
        examine(facts, id);
        if (id == LIB_HIPDNN)
            order_engines(&orders, facts);
    }
    jobs_run(orders, request->deadline);
}

static void gather_hip(const struct request *request)
{
    load(request, LIB_HIP, LIB_HIP);
}

static void gather_libraries(const struct request *request)
{
    load(request, LIB_ROCBLAS, LIBRARY_COUNT - 1);
}

const struct probe PROBE_HIP_LOAD = {"loading HIP", {0, 50, 20}, gather_hip};
const struct probe PROBE_LIBRARIES = {"loading ROCm's libraries", {0, 0, 30}, gather_libraries};
