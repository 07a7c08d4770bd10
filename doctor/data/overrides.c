#include "doctor/data/overrides.h"

/* Sharing a generic target does not make one member's own code safe on another. */
static const struct {
    const char *gpus;
    const char *code;
    bool advisable;
    const char *safety;
} OVERRIDES[] = {
    {"gfx1031 gfx1036", "gfx1030", true,
     "is known to be safe: the instruction set is the same (ROCm/Tensile, issue 1907)"},
    {"gfx1032 gfx1033 gfx1034 gfx1035", "gfx1030", true,
     "is widely used within this family, but not confirmed as safe by AMD"},
    {"gfx1011 gfx1012", "gfx1010", true,
     "is known to be safe: this GPU has all of gfx1010's instructions (ROCm/rocBLAS, PR 1251)"},
    {"gfx902 gfx909 gfx90c", "gfx900", true, "has worked for others, but is not known to be safe"},
    {"gfx904 gfx906", "gfx900", false,
     "is not safe: gfx900 has instructions that this GPU lacks (NixOS/nixpkgs, PR 298388)"},
    {"gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153", "gfx1100", false,
     "is not known to be safe: register files differ within gfx11 (NixOS/nixpkgs, PR 298388)"},
    {"gfx1013", "gfx1010", false, "is not known to be safe"},
    {"gfx1200", "gfx1201", false, "is not known to be safe"},
    {"gfx1201", "gfx1200", false, "is not known to be safe"},
};

struct override_advice advise_override(const char *gfx, struct units code)
{
    for (size_t i = 0; i < LENGTH(OVERRIDES); i++) {
        if (!texts_have(text_words(OVERRIDES[i].gpus), gfx) ||
            units_match(code, OVERRIDES[i].code, NULL) != MATCH_RUNS)
            continue;
        const char *value = version_text(gfx_version(OVERRIDES[i].code));
        return (struct override_advice){value, OVERRIDES[i].advisable,
                                        format("HSA_OVERRIDE_GFX_VERSION=%s would use its %s code, which %s",
                                               value, OVERRIDES[i].code, OVERRIDES[i].safety)};
    }
    return (struct override_advice){.sentence = "No override would help"};
}
