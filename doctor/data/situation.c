#include "doctor/data/situation.h"

struct texts situation_names(unsigned situation)
{
    static const char *const by_bit[] = {"docker",       "podman", "rootless", "apptainer",
                                         "kubernetes",   "slurm",  "wsl2",     "amd",
                                         "distribution", "module", "conda",    "pip"};
    struct texts names = {0};
    for (size_t bit = 0; bit < LENGTH(by_bit); bit++)
        if (situation & (1U << bit))
            texts_add(&names, by_bit[bit]);
    return names;
}

const char *packaging_name(unsigned packaging)
{
    return text_or(texts_join(situation_names(packaging), ", "), "other");
}
