#include "doctor/check/selection.h"

#include "doctor/check/require.h"

#include <fnmatch.h>

bool check_matches(const struct check *check, const char *pattern)
{
    return fnmatch(pattern, check->id, 0) == 0 || text_starts(check->id, format("%s.", pattern));
}

static bool matches_any(const struct check *check, struct texts patterns)
{
    EACH (pattern, patterns)
        if (check_matches(check, *pattern))
            return true;
    return false;
}

bool check_is_selected(const struct check *check, const struct settings *settings)
{
    if (text_starts(check->id, "require.") || check_is_required(check, settings))
        return true;
    return (!settings->only.count || matches_any(check, settings->only)) &&
           !matches_any(check, settings->skip);
}

const bool *checks_to_run(const struct settings *settings)
{
    size_t count = 0;
    struct texts needed = {0};
    while (CHECKS[count].id)
        count++;
    bool *run = pool_alloc(count);
    while (count-- > 0) {
        const struct check *check = &CHECKS[count];
        /* A good verdict also says whether AMD lists the GPU. */
        run[count] = check_is_selected(check, settings) || texts_have(needed, check->id) ||
                     (text_is(check->id, "rocm.support") && texts_have(needed, "hip.devices"));
        for (size_t i = 0; run[count] && i < LENGTH(check->needs); i++)
            texts_add(&needed, check->needs[i]);
        for (size_t i = 0; run[count] && i < LENGTH(check->after); i++)
            texts_add(&needed, check->after[i]);
    }
    return run;
}

static bool counts(const struct result *result, const struct settings *settings)
{
    /* No selection makes a machine without a GPU pass. */
    const bool basic =
        text_is(result->check->id, "gpu.present") && !matches_any(result->check, settings->skip);
    return (basic || check_is_selected(result->check, settings)) &&
           (!settings->scopes.count || texts_have(settings->scopes, scope_name(result_scope(result))));
}

static bool is_waived_failure(struct results results, const char *id)
{
    EACH (result, results)
        if (result->waived && result->status != STATUS_WARN && text_is(result->check->id, id))
            return true;
    return false;
}

void waive_faults(struct results results, const struct settings *settings)
{
    EACH (result, results) {
        const bool notable =
            result->inconclusive || (result->status != STATUS_PASS && result->status != STATUS_SKIP);
        if (!counts(result, settings))
            result->waived = notable;
        else if (result->blocked_by && is_waived_failure(results, result->blocked_by))
            result->inconclusive = true;
    }
}
