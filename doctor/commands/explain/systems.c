#include "doctor/commands/explain/systems.h"

#include "doctor/knowledge/situation.h"
#include "doctor/subjects/packages/supply.h"

static const unsigned OTHER_SYSTEMS[] = {SYSTEM_DEBIAN, SYSTEM_FEDORA, SYSTEM_ARCH};

static bool may_differ_by_system(const char *command)
{
    return text_starts(command, "sudo ");
}

static bool has_step_that_may_differ(struct fix fix)
{
    EACH (command, fix.commands)
        if (may_differ_by_system(*command))
            return true;
    return false;
}

struct findings finding_on_other_systems(const struct facts *facts, const struct finding *finding,
                                         struct fix usual)
{
    struct findings others = {0};
    if (!has_step_that_may_differ(usual) || supply_knows_system(facts, finding))
        return others;
    for (size_t i = 0; i < LENGTH(OTHER_SYSTEMS); i++) {
        struct finding *other = APPEND(others);
        *other = *finding;
        other->situation |= OTHER_SYSTEMS[i];
        other->bindings = bindings_copy(finding->bindings);
    }
    return others;
}

static bool have_the_same_steps(const struct finding *a, const struct finding *b)
{
    return cause_remedy(a->cause, a->situation) == cause_remedy(b->cause, b->situation) &&
           a->fix.commands.count == b->fix.commands.count;
}

/* Another system's form fails at once, since its tool is absent. */
static const char *first_that_works(struct texts forms)
{
    EACH (form, forms)
        if (forms.count > 1 && (text_has(*form, " && ") || text_has(*form, " || ")))
            *form = format("(%s)", *form);
    return texts_join(forms, " || ");
}

void offer_other_systems(struct finding *finding, struct findings others)
{
    for (size_t step = 0; step < finding->fix.commands.count; step++) {
        const char **command = &finding->fix.commands.items[step];
        struct texts forms = {0};
        texts_add(&forms, *command);
        EACH (other, others)
            if (may_differ_by_system(*command) && have_the_same_steps(finding, other))
                texts_add_once(&forms, other->fix.commands.items[step]);
        *command = first_that_works(forms);
    }
}
