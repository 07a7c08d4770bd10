/* The doctor's parsers and tables. */
#include "doctor/base/clock.h"
#include "doctor/base/timed.h"
#include "doctor/formats/kernel_line.h"
#include "doctor/formats/masks.h"
#include "doctor/io/url.h"
#include "doctor/knowledge/causes.h"
#include "doctor/knowledge/tables.h"
#include "doctor/knowledge/targets.h"
#include "runtime/plugins/rocm/target.h"
#include "unit.h"

#include <unistd.h>
#include <xlr/xlr.h>

int __asan_address_is_poisoned(const volatile void *address); /* NOLINT: the sanitizer's name */

static const uint64_t IDS[] = {0xabcd000000000001, 0xabce000000000002, 0, 0x1f};

static const char *selected(struct selection selection)
{
    struct texts positions = {0};
    EACH (position, selection.chosen)
        texts_add(&positions, format("%zu", *position));
    return texts_join(positions, "");
}

static double hours_from(const char *now, const char *line)
{
    const time_t today = (time_t)kernel_line_parse(now, 0).date;
    return (kernel_line_parse(line, today).date - (double)today) / 3600;
}

static void a_date_without_a_year_is_read_across_the_new_year(void **state)
{
    const char *eve = "2026-12-31T17:00:00 amdgpu: now";
    const char *morning = "2027-01-01T02:00:00 amdgpu: now";
    assert_true(hours_from(eve, "Jan 01 02:00:00 node7 kernel: amdgpu: further east") == 9);
    assert_true(hours_from(morning, "Dec 31 17:00:00 node7 kernel: amdgpu: last night") == -9);
    assert_true(hours_from(eve, "2026-01-01T17:00:00 amdgpu: long ago") == -364 * 24);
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
    *APPEND(bindings) = (struct binding){PLACEHOLDER_PATH, "it's $(here)"};
    struct fix fix = remedy_fill(
        &(struct remedy){.summary = "{path} {gid} {} {X}", .commands = (const char *[]){"ls {path}/x", NULL}},
        bindings);
    assert_string_equal(fix.summary, "it's $(here) <gid> {} {X}");
    assert_string_equal(fix.commands.items[0], "ls 'it'\\''s $(here)'/x");
}

static void every_cause_is_found_by_its_name_and_each_variant_has_a_fix_of_its_own(void **state)
{
    for (enum cause cause = CAUSE_NONE + 1; cause < CAUSE_COUNT; cause++) {
        const char *id = cause_row(cause)->id;
        const char *variant = CAUSE_ROWS[cause].variant;
        assert_int_equal(cause_named(variant ? format("%s/%s", id, variant) : id), cause);
        assert_true(!variant || text_is(cause_remedy(cause, ~0U)->variant, variant) ||
                    cause_remedy(cause, ~0U)->where);
    }
    assert_int_equal(cause_named("gpu-hang/absent"), CAUSE_NONE);
    assert_int_equal(cause_named("gpu"), CAUSE_NONE);
}

static void a_list_that_has_grown_leaves_poison_behind(void **state)
{
#ifdef WITH_ADDRESS_SANITIZER
    struct texts list = text_words("a b");
    const char **old = list.items;
    assert_false(__asan_address_is_poisoned(old));
    texts_add(&list, "c");
    assert_true(__asan_address_is_poisoned(old));
#else
    _skip(__FILE__, __LINE__);
#endif
}

static void links_are_joined_to_their_page_and_passwords_are_not_shown(void **state)
{
    const char *page = "https://me:secret@[::1]:8080/simple/x/?key=1";
    assert_string_equal(url_join(page, "../é.whl"), "https://me:secret@[::1]:8080/simple/x/../é.whl");
    assert_string_equal(url_join(page, "/a.whl"), "https://me:secret@[::1]:8080/a.whl");
    assert_string_equal(url_join(page, "//other/a.whl"), "https://other/a.whl");
    assert_string_equal(url_join("http://host", "a.whl"), "http://host/a.whl");
    assert_string_equal(url_shown(page), "https://[::1]:8080/simple/x/?key=1");
    assert_string_equal(url_origin(page), "https://[::1]:8080");
    assert_true(url_is_loopback(page));
    assert_false(url_is_loopback("http://localhost@example.org/"));
    assert_false(url_is_loopback("http://127.0.0.1.example.org/"));
}

/* libxlr and the doctor read the generic families from one table, each in its own way. */
static void libxlr_and_the_doctor_agree_on_every_family(void **state)
{
    size_t served = 0;
    EACH_ROW (family, "targets")
        EACH_ROW (gpu, "targets") {
            const xlr_code_object code = {.target = json_get_text(family, "name")};
            const char *gfx = json_get_text(gpu, "name");
            bool generic = false;
            if (!json_object_get(family, "serves") || json_object_get(gpu, "serves"))
                continue;
            const bool chosen =
                xlri_target_choose(&(xlr_program){.objects = &code, .object_count = 1}, gfx, &generic);
            assert_int_equal(chosen, target_fit(code.target, gfx) == CODE_RUNS);
            if (chosen)
                served++;
        }
    assert_true(served > 30);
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
        cmocka_unit_test(a_date_without_a_year_is_read_across_the_new_year),
        cmocka_unit_test(the_two_variables_differ_as_their_parsers_do),
        cmocka_unit_test(versions_compare_by_number_and_a_series_holds_its_releases),
        cmocka_unit_test(outside_text_is_cleaned_and_good_text_is_kept),
        cmocka_unit_test(values_become_one_shell_word_in_commands_only),
        cmocka_unit_test(every_cause_is_found_by_its_name_and_each_variant_has_a_fix_of_its_own),
        cmocka_unit_test(a_list_that_has_grown_leaves_poison_behind),
        cmocka_unit_test(links_are_joined_to_their_page_and_passwords_are_not_shown),
        cmocka_unit_test(libxlr_and_the_doctor_agree_on_every_family),
        cmocka_unit_test(a_call_that_never_returns_is_left_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
