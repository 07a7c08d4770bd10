/* The libraries inside the chosen wheels: what they need of a ROCm, and what GPUs they hold code for. */
#include "doctor/base/glob.h"
#include "doctor/check/jax_set.h"
#include "doctor/check/judges.h"
#include "doctor/data/overrides.h"
#include "doctor/formats/xla.h"
#include "doctor/wheels/audit.h"

#include <string.h>

struct contents {
    const struct wheel *wheel;
    struct dependencies libraries;
    struct code_files code;
    struct texts accepted; /* by an XLA in it */
};
struct all_contents LIST(struct contents);

static const char *examine_member(const char *name, struct source member, struct contents *contents)
{
    const struct code_file code = read_code(format("%s", name), member);
    struct elf elf;
    /* Packages ship odd files as test data, so only a library's damage counts. */
    if (code.error)
        return text_has(path_base(name), ".so") ? format("%s: %s", name, code.error) : NULL;
    if (text_is(code.kind, "bundles") && source_begins(member, ELFMAG))
        *APPEND(contents->code) = code;
    if (elf_open(member, &elf) || elf.header.e_machine == EM_AMDGPU || !text_has(path_base(name), ".so"))
        return NULL;
    *APPEND(contents->libraries) = (struct dependency){
        path_base(code.path), format("%s!/%s", contents->wheel->link.file, name), .needs = elf_needs(&elf)};
    if (text_is(path_base(name), "xla_rocm_plugin.so") ||
        (text_is(name, "jaxlib/xla_extension.so") && text_has(contents->wheel->metadata.version, "rocm")))
        contents->accepted = xla_accepted_targets(&elf);
    return NULL;
}

static struct contents examine_wheel(struct house *house, struct wheel *wheel)
{
    struct contents contents = {wheel};
    struct zip *zip =
        wheel->remote && text_is(wheel->name.platforms, "any") ? NULL : wheel_archive(house, wheel, true);
    const char *problem = NULL;
    for (const char *name; zip && !problem && (name = zip_next(zip));) {
        struct source member;
        problem = zip_unpack(zip, may_hold_code, &member);
        if (problem)
            problem = format("%s: %s", name, problem);
        else if (member.size)
            problem = examine_member(name, member, &contents);
    }
    if (zip)
        wheel_archive_close(house, wheel, zip, problem);
    return contents;
}

/* The wheels' libraries count as loaded, so that they find each other. */
static struct gaps gaps_of(const struct audit *audit, struct all_contents all,
                           const struct contents *contents)
{
    struct closure closure = closure_for(&audit->facts);
    closure.only_rocm = audit->facts.rocm.prefix;
    EACH (library, contents->libraries)
        closure_assume(&closure, *library);
    const size_t own = closure.files.count;
    EACH (other, all)
        for (size_t i = 0; other != contents && i < other->libraries.count; i++)
            closure_assume(&closure, other->libraries.items[i]);
    closure_complete(&closure, 0, own);
    /* Whether the C library is new enough is the tags' business, and the target may be another machine. */
    struct gaps gaps = {0};
    EACH (gap, closure.gaps)
        if (!text_starts(gap->version, "GLIBC_") && !text_starts(gap->library, "libpython"))
            *APPEND(gaps) = *gap;
    return gaps;
}

static void audit_libraries(struct audit *audit, struct all_contents all)
{
    const char *rocm =
        format("ROCm %s in %s", text_or(version_text(audit->facts.rocm.version), "of an unknown release"),
               audit->facts.rocm.prefix);
    const size_t before = audit->results.count;
    size_t count = 0;
    EACH (contents, all) {
        const struct gaps gaps = gaps_of(audit, all, contents);
        count += contents->libraries.count;
        if (!gaps.count)
            continue;
        struct result *result = audit_result(audit, "wheels.libraries");
        explain_gaps(&audit->facts, format("with %s, %s", rocm, wheel_label(contents->wheel)), gaps, true,
                     result);
        /* Nothing is installed that could be replaced. */
        result->variant = text_is(result->variant, "wheel") ? "wheelhouse" : result->variant;
    }
    if (!count)
        skip(audit_result(audit, "wheels.libraries"), "they hold no native library");
    else if (audit->results.count == before)
        pass(audit_result(audit, "wheels.libraries"), "%s has all that their %s need", rocm,
             text_count(count, "native file"));
}

static void audit_code(struct audit *audit, struct all_contents all)
{
    const size_t before = audit->results.count;
    size_t count = 0;
    EACH (contents, all) {
        const char *label = wheel_label(contents->wheel);
        struct texts lacking = {0};
        struct units units = {0};
        count += contents->code.count;
        EACH (file, contents->code)
            if (units_match(file->units, audit->gfx, NULL) != MATCH_RUNS) {
                texts_add(&lacking, path_base(file->path));
                units = file->units;
            }
        if (contents->accepted.count && !texts_have(contents->accepted, gfx_processor(audit->gfx))) {
            refuse_target(gfx_processor(audit->gfx), label, contents->accepted,
                          audit_result(audit, "wheels.code"));
        } else if (lacking.count) {
            struct result *result = audit_result(audit, "wheels.code");
            fail(result, "arch-not-compiled-in/wheel", "%s has no code for %s in %s. %s", label, audit->gfx,
                 texts_join(lacking, ", "), advise_override(gfx_processor(audit->gfx), units).sentence);
            evidence(result, "it has code for %s", texts_join(units_targets(units), " "));
            fill_in(result, "gfx", gfx_processor(audit->gfx));
        }
    }
    if (audit->results.count == before && count)
        pass(audit_result(audit, "wheels.code"), "the GPU code in %s can run on %s",
             text_count(count, "file"), audit->gfx);
    else if (audit->results.count == before)
        skip(audit_result(audit, "wheels.code"), "no library in them holds GPU code");
}

void audit_native_code(struct audit *audit)
{
    if (!audit->facts.rocm.hip && !audit->gfx)
        return;
    struct all_contents all = {0};
    EACH (wheel, audit->solution.chosen)
        *APPEND(all) = examine_wheel(&audit->house, *wheel);
    if (audit->facts.rocm.hip)
        audit_libraries(audit, all);
    if (audit->gfx)
        audit_code(audit, all);
}
