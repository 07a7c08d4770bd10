/* rocm-doctor update */
#include "doctor/base/replace.h"
#include "doctor/check/verdict.h"
#include "doctor/cli/options.h"
#include "doctor/data/support.h"
#include "doctor/data/tables.h"
#include "doctor/probe/http.h"
#include "doctor/probe/installed_tables.h"
#include "doctor/report/json.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MOST_BYTES = 8 << 20,
    MOST_SECONDS = 60
};

static const char *install(const char *path, const char *text)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        mkdir(text_copy(path, (size_t)(slash - path)), 0755);
    const char *problem = file_replace(path, text);
    return problem ? format("cannot write %s: %s", path, problem) : NULL;
}

static int run(const struct options *options)
{
    const char *url = options->operands.items[0];
    const char *path = installed_tables_path();
    const char *text = NULL;
    const char *problem =
        path ? url_refusal(url, true) : "there is no HOME: name a file with ROCM_DOCTOR_TABLES";
    if (!problem)
        problem = http_text(&(struct transfer){url, .most_bytes = MOST_BYTES, .most_seconds = MOST_SECONDS,
                                               .with_token = true, .securely = true},
                            &text);
    json_t *tables =
        problem ? NULL
                : json_loads(text + (text_starts(text, "\ufeff") ? 3 : 0), JSON_REJECT_DUPLICATES, NULL);
    problem = problem ? problem : tables_problem(tables);
    const char *date = json_get_text(tables, "date");
    const bool newer = !problem && strcmp(date, support_date()) >= 0 && !json_equal(tables, support_tables());
    json_decref(tables);
    if (newer)
        problem = install(path, text);
    if (problem)
        return usage_error(options, "the tables from %s are not installed: %s", url_origin(url), problem);
    if (options->json)
        print_document(json_pack("{sb so so}", "installed", newer, "date",
                                 json_text(newer ? date : support_date()), "path",
                                 json_text(newer ? path : NULL)));
    else if (newer)
        printf("Installed the tables of %s in %s.\n", date, text_clean(path));
    else
        printf("The tables in use, of %s, are as new as those of %s.\n", support_date(), date);
    return EXIT_FINE;
}

const struct command UPDATE_COMMAND = {
    .name = "update",
    .operand = "URL",
    .summary = "Install newer support tables",
    .epilogue =
        "Exit status: 0 they are installed, or no newer; 2 they could not be had, and the old ones stay.",
    .run = run,
};
