#include "doctor/formats/targets.h"

#include <stdlib.h>
#include <string.h>

/* EF_AMDGPU_MACH, and the members of each generic target, from LLVM's AMDGPUUsage. */
static const char *const PROCESSORS[] = {
    [0x20] = "gfx600",          [0x21] = "gfx601",        [0x22] = "gfx700",
    [0x23] = "gfx701",          [0x24] = "gfx702",        [0x25] = "gfx703",
    [0x26] = "gfx704",          [0x28] = "gfx801",        [0x29] = "gfx802",
    [0x2a] = "gfx803",          [0x2b] = "gfx810",        [0x2c] = "gfx900",
    [0x2d] = "gfx902",          [0x2e] = "gfx904",        [0x2f] = "gfx906",
    [0x30] = "gfx908",          [0x31] = "gfx909",        [0x32] = "gfx90c",
    [0x33] = "gfx1010",         [0x34] = "gfx1011",       [0x35] = "gfx1012",
    [0x36] = "gfx1030",         [0x37] = "gfx1031",       [0x38] = "gfx1032",
    [0x39] = "gfx1033",         [0x3a] = "gfx602",        [0x3b] = "gfx705",
    [0x3c] = "gfx805",          [0x3d] = "gfx1035",       [0x3e] = "gfx1034",
    [0x3f] = "gfx90a",          [0x40] = "gfx940",        [0x41] = "gfx1100",
    [0x42] = "gfx1013",         [0x43] = "gfx1150",       [0x44] = "gfx1103",
    [0x45] = "gfx1036",         [0x46] = "gfx1101",       [0x47] = "gfx1102",
    [0x48] = "gfx1200",         [0x49] = "gfx1250",       [0x4a] = "gfx1151",
    [0x4b] = "gfx941",          [0x4c] = "gfx942",        [0x4e] = "gfx1201",
    [0x4f] = "gfx950",          [0x51] = "gfx9-generic",  [0x52] = "gfx10-1-generic",
    [0x53] = "gfx10-3-generic", [0x54] = "gfx11-generic", [0x55] = "gfx1152",
    [0x58] = "gfx1153",         [0x59] = "gfx12-generic", [0x5a] = "gfx1251",
    [0x5f] = "gfx9-4-generic"};

static const struct {
    const char *generic;
    const char *members;
} FAMILIES[] = {
    {"gfx9-generic", "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"},
    {"gfx9-4-generic", "gfx940 gfx941 gfx942 gfx950"},
    {"gfx10-1-generic", "gfx1010 gfx1011 gfx1012 gfx1013"},
    {"gfx10-3-generic", "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"},
    {"gfx11-generic", "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"},
    {"gfx12-generic", "gfx1200 gfx1201"},
};

static bool serves(const char *code, const char *gpu)
{
    for (size_t i = 0; i < LENGTH(FAMILIES); i++)
        if (text_is(code, FAMILIES[i].generic) && texts_have(text_words(FAMILIES[i].members), gpu))
            return true;
    /* HIP compiles SPIR-V for whatever GPU it finds. */
    return text_is(code, gpu) || text_is(code, "amdgcnspirv");
}

enum match target_match(const char *code, const char *gpu)
{
    static const char *const opposites[][2] = {{":xnack+", ":xnack-"}, {":sramecc+", ":sramecc-"}};
    if (!serves(gfx_processor(code), gfx_processor(gpu)))
        return MATCH_NONE;
    for (size_t i = 0; i < LENGTH(opposites); i++)
        for (size_t side = 0; side < 2; side++)
            if (text_has(code, opposites[i][side]) && text_has(gpu, opposites[i][!side]))
                return MATCH_BUT_FEATURES;
    return MATCH_RUNS;
}

enum match units_match(struct units units, const char *gpu, size_t *lacking)
{
    enum match worst = MATCH_RUNS;
    size_t count = 0;
    EACH (unit, units) {
        enum match best = MATCH_NONE;
        EACH (target, *unit) {
            enum match match = best == MATCH_RUNS ? best : target_match(*target, gpu);
            best = match > best ? match : best;
        }
        worst = best < worst ? best : worst;
        count += best != MATCH_RUNS;
    }
    if (lacking)
        *lacking = count;
    return worst;
}

/* By generation first: gfx90a comes before gfx1010. */
static int in_target_order(const void *a, const void *b)
{
    const char *first = *(const char *const *)a;
    const char *second = *(const char *const *)b;
    size_t lengths[] = {strcspn(first, ":"), strcspn(second, ":")};
    return lengths[0] == lengths[1] ? strcmp(first, second)
                                    : (lengths[0] > lengths[1]) - (lengths[0] < lengths[1]);
}

struct texts units_targets(struct units units)
{
    struct texts targets = {0};
    EACH (unit, units)
        EACH (target, *unit)
            texts_add(&targets, *target);
    if (targets.count)
        qsort((void *)targets.items, targets.count, sizeof *targets.items, in_target_order);
    struct texts distinct = {0};
    EACH (target, targets)
        if (target == targets.items || !text_is(*target, target[-1]))
            texts_add(&distinct, *target);
    return distinct;
}

const char *target_from_elf(unsigned abi_version, uint32_t flags)
{
    enum {
        ABI_V4 = 2
    };
    /* Each feature is unsupported, any, off or on. Before code object v4 it was one bit, for on. */
    static const char *const sramecc[] = {"", "", ":sramecc-", ":sramecc+"};
    static const char *const xnack[] = {"", "", ":xnack-", ":xnack+"};
    const unsigned number = flags & 0xff;
    const char *processor = number < LENGTH(PROCESSORS) ? PROCESSORS[number] : NULL;
    if (!processor)
        return format("unknown-0x%02x", number);
    if (abi_version < ABI_V4)
        return format("%s%s%s", processor, sramecc[flags & 0x200 ? 3 : 0], xnack[flags & 0x100 ? 3 : 0]);
    return format("%s%s%s", processor, sramecc[(flags >> 10) & 3], xnack[(flags >> 8) & 3]);
}

const char *target_in_name(const char *name)
{
    for (size_t i = 0; i < LENGTH(FAMILIES); i++)
        if (text_has(name, FAMILIES[i].generic))
            return FAMILIES[i].generic;
    const char *start = strstr(name, "gfx");
    const char *processor = start ? text_copy(start, 3 + strspn(start + 3, "0123456789abcdef")) : NULL;
    if (!start || !gfx_version(processor).count)
        return NULL;
    const char *feature = start + strlen(processor);
    bool has_xnack = text_starts(feature, "-xnack+") || text_starts(feature, "-xnack-");
    return has_xnack ? format("%s:%.6s", processor, feature + 1) : processor;
}
