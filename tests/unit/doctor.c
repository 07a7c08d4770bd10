/* The doctor's parsers and tables. */
#include "doctor/base/clock.h"
#include "doctor/base/timed.h"
#include "doctor/data/causes.h"
#include "doctor/formats/masks.h"
#include "unit.h"

#include <unistd.h>

static const uint64_t IDS[] = {0xabcd000000000001, 0xabce000000000002, 0, 0x1f};

static const char *selected(struct selection selection)
{
    struct texts positions = {0};
    EACH (position, selection.chosen)
        texts_add(&positions, format("%zu", *position));
    return texts_join(positions, "");
}

static void the_two_variables_differ_as_their_parsers_do(void **state)
{
    /* The value, then what ROCr and what HIP selects. */
    static const char *const cases[][3] = {
        {"", "", ""},
        {"3,0", "30", "30"},
        {"0,1,", "01", "01"},
        {"1,1,2", "1", "12"},
        {"0, 1", "01", "0"},
        {"01", "1", ""},
        {"0x2", "2", ""},
        {"+1", "1", ""},
        {"1,4,2", "1", "1"},
        {"-1,0", "", ""},
        {"1,,2", "1", "1"},
        {"\"2,1\"", "", "21"},
        {"GPU-abce000000000002", "1", "1"},
        {"gpu-ABCE", "1", ""},
        {"GPU-abc", "", "0"},
        {"GPU-", "", "0"},
        {"GPU-XX", "", "2"},
        {"GPU-000000000000001f,0", "30", "30"},
        {"GPU-abce0000000000020", "", ""},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *got = format("%s|%s|%s", cases[i][0], selected(rocr_select(cases[i][0], IDS, COUNT(IDS))),
                                 selected(hip_select(cases[i][0], IDS, COUNT(IDS))));
        assert_string_equal(got, format("%s|%s|%s", cases[i][0], cases[i][1], cases[i][2]));
    }
}

static void versions_compare_by_number_and_a_series_holds_its_releases(void **state)
{
    assert_true(version_within(version_parse("7.10", NULL), "7.9-7.14"));
    assert_false(version_within(version_parse("7.2.4", NULL), "7.9-7.14"));
    assert_true(version_within(version_parse("6.4.3-66", NULL), "6.4.2-6.4"));
    assert_false(version_within(version_parse("6.4.1", NULL), "6.4.2-6.4"));
    assert_false(version_within(version_parse("junk", NULL), "0-99"));
    assert_string_equal(version_text(gfx_version("gfx90a")), "9.0.10");
    assert_string_equal(gfx_name(11, 5, 1), "gfx1151");
    assert_int_equal(gfx_version("gfx11-generic").count, 0);
}

static void outside_text_is_cleaned_and_good_text_is_kept(void **state)
{
    assert_string_equal(text_clean("Größe 日本 😀\nnext"), "Größe 日本 😀\nnext");
    assert_string_equal(text_clean("\033[1;31mred\033[0m\r\n\ttab"), "red\n tab");
    /* An overlong slash, a surrogate, a C1 control, and a character cut short. */
    assert_string_equal(text_clean("\xc0\xaf|\xed\xa0\x80|\xc2\x9b|\xe6\x97"), "?"
                                                                               "?|?"
                                                                               "?"
                                                                               "?|?"
                                                                               "?|?"
                                                                               "?");
    assert_string_equal(text_clean("\033["), "");
}

static void values_become_one_shell_word_in_commands_only(void **state)
{
    struct bindings bindings = {0};
    *APPEND(bindings) = (struct binding){"path", "it's $(here)"};
    struct fix fix = remedy_fill(
        &(struct remedy){.summary = "{path} {gid} {} {X}", .commands = {"ls {path}/x"}}, bindings);
    assert_string_equal(fix.summary, "it's $(here) <gid> {} {X}");
    assert_string_equal(fix.commands.items[0], "ls 'it'\\''s $(here)'/x");
}

static void every_cause_is_unique_and_ends_with_a_fix_for_everyone(void **state)
{
    struct causes causes = causes_all();
    EACH (cause, causes) {
        assert_ptr_equal(cause_find((*cause)->id), *cause);
        const struct remedy *last = (*cause)->remedies;
        while (last[1].summary)
            last++;
        assert_true(last->summary && !last->variant && !last->where);
    }
}

static void *block(void *argument)
{
    pause();
    return NULL;
}

static void *set_flag(void *flag)
{
    *(bool *)flag = true;
    return NULL;
}

static void a_call_that_never_returns_is_left_behind(void **state)
{
    static bool called;
    assert_true(call_until(set_flag, &called, now() + 60));
    assert_true(called);
    assert_false(call_until(block, NULL, now() + 0.05));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_two_variables_differ_as_their_parsers_do),
        cmocka_unit_test(versions_compare_by_number_and_a_series_holds_its_releases),
        cmocka_unit_test(outside_text_is_cleaned_and_good_text_is_kept),
        cmocka_unit_test(values_become_one_shell_word_in_commands_only),
        cmocka_unit_test(every_cause_is_unique_and_ends_with_a_fix_for_everyone),
        cmocka_unit_test(a_call_that_never_returns_is_left_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
