/* Explains the libraries and symbol versions that the loader does not find. */
#include "doctor/check/judges.h"

bool from_apptainer_host(const char *path)
{
    return text_has(path, "/.singularity.d/libs/");
}

/* The first ROCm to have the library, if that is known and this ROCm may be older; or NULL. */
static const char *came_later(const struct facts *facts, const struct gap *gap)
{
    const char *since =
        json_get_text(json_object_get(support_tables(), "library_since"), library_stem(gap->library));
    const struct version rocm = facts->rocm.version;
    return since && (!rocm.count || version_compare(rocm, version_parse(since, NULL)) < 0) ? since : NULL;
}

/* What is needed, and what is there instead. */
static const char *gap_text(const struct facts *facts, const struct gap *gap)
{
    const char *needs = gap->version ? gap->version : gap->library;
    if (gap->version)
        return format("%s, which %s lacks", needs, gap->provider);
    if (gap->off_path)
        return format("%s, and the loader does not look in %s", needs, path_folder(gap->off_path));
    struct texts others = {0};
    EACH (other, gap->other_versions)
        texts_add_once(&others, path_base(*other));
    if (others.count)
        return format("%s, and you have %s", needs, texts_join(others, ", "));
    const char *since = came_later(facts, gap);
    return since ? format("%s, which came with ROCm %s", needs, since)
                 : format("%s, which is missing", needs);
}

static bool is_system_library(const char *name)
{
    return texts_have(text_words("libc.so libm.so libstdc++.so libgcc_s.so libpthread.so libdl.so"),
                      library_stem(name));
}

static const char *gap_cause(const struct facts *facts, const struct gap *gap, bool wheel,
                             struct result *result)
{
    const char *skew = wheel ? "soname-skew/wheel" : "soname-skew";
    fill_in(result, "missing", gap->library);
    if (from_apptainer_host(gap->needer) || from_apptainer_host(gap->provider))
        return "apptainer-host-libs";
    if (gap->version && is_system_library(gap->library))
        return gap->conda_provider ? "conda-libstdcxx" : "system-libs-too-old";
    if (gap->version)
        return facts->shadow.own ? mixture_cause(facts->shadow.loaded, result) : skew;
    if (gap->off_path) {
        fill_in(result, "folder", path_folder(gap->off_path));
        return "missing-dependency-library/off-path";
    }
    if (!gap->other_versions.count) {
        fill_in(result, "release", came_later(facts, gap));
        return wheel && came_later(facts, gap) ? "soname-skew/newer-rocm" : "missing-dependency-library";
    }
    fill_in(result, "target", gap->other_versions.items[0]);
    fill_in(result, "link", format("%s/%s", path_folder(gap->other_versions.items[0]), gap->library));
    if (text_is(library_stem(gap->library), gap->library))
        return "unversioned-so-missing";
    return is_part_of_rocm(gap->library) ? skew : "soname-skew/not-rocm";
}

/* A wheel that was built for another ROCm lacks much, and no package will mend that. So the gap that shows it
 * comes first. */
static struct gaps most_telling_first(const struct facts *facts, struct gaps gaps)
{
    struct gaps ordered = {0};
    for (int rank = 0; rank < 3; rank++)
        EACH (gap, gaps) {
            const bool other_release = !gap->off_path && gap->other_versions.count &&
                                       is_part_of_rocm(gap->library) &&
                                       !text_is(library_stem(gap->library), gap->library);
            const int own = came_later(facts, gap) && !gap->off_path ? 1 : 2;
            if (rank == (other_release ? 0 : own))
                *APPEND(ordered) = *gap;
        }
    return ordered;
}

void explain_gaps(const struct facts *facts, const char *name, struct gaps gaps, bool wheel,
                  struct result *result)
{
    enum {
        NAMED_IN_SUMMARY = 3
    };
    struct texts first = {0};
    gaps = wheel ? most_telling_first(facts, gaps) : gaps;
    if (!gaps.items)
        return;
    EACH (gap, gaps) {
        const char *needer = format("%s needs ", path_base(gap->needer));
        evidence(result, "%s%s", needer, gap_text(facts, gap));
        if (gap->searched.count)
            evidence(result, "  %s looked for it in %s", gap->needer, texts_join(gap->searched, ", "));
        if (gap->other_versions.count)
            evidence(result, "  near misses: %s", texts_join(gap->other_versions, ", "));
        if (first.count < NAMED_IN_SUMMARY)
            texts_add(&first, format("%s%s", first.count && gap[-1].needer == gap->needer ? "" : needer,
                                     gap_text(facts, gap)));
    }
    fail(result, gap_cause(facts, gaps.items, wheel, result), "%s does not load: %s%s", name,
         texts_join(first, "; "),
         gaps.count > first.count ? format("; and %zu more, which -v lists", gaps.count - first.count) : "");
}

void explain_refusal(const struct facts *facts, const struct library *library, const char *reason,
                     struct result *result)
{
    const char *cause = text_has(reason, "cannot open shared object file: No such file")
                            ? "missing-dependency-library"
                            : "library-broken";
    const bool stack = text_has(reason, "cannot enable executable stack");
    evidence(result, "the loader says: %s", reason);
    if (text_has(reason, "failed to map segment") || text_has(reason, "cannot map zero-fill") ||
        text_has(reason, "Cannot allocate memory")) {
        fail(result, "false-out-of-memory/mapping", "%s does not load: %s", library->name, reason);
        return;
    }
    if (library->closure.gaps.count && !stack) {
        explain_gaps(facts, library->name, library->closure.gaps, library->from_wheel, result);
        return;
    }
    fill_in(result, "missing", text_split(reason, ':').items[0]);
    EACH (file, library->closure.files) {
        if (stack && file->needs.executable_stack) {
            evidence(result, "%s asks for an executable stack", file->path);
            fill_in(result, "file", file->path);
        }
        if (text_has(reason, "undefined symbol") && from_apptainer_host(file->path))
            cause = "apptainer-host-libs";
    }
    if (text_has(reason, "undefined symbol") && facts->shadow.own)
        cause = mixture_cause(facts->shadow.loaded, result);
    fail(result, stack ? "exec-stack-glibc" : cause, "%s does not load: %s", library->name, reason);
}
