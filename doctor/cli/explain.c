/* rocm-doctor explain */
#include "doctor/check/explanation.h"
#include "doctor/cli/options.h"
#include "doctor/report/json.h"
#include "doctor/report/terminal.h"
#include "doctor/report/text.h"

#include <stdio.h>
#include <unistd.h>

static const char *likelihood(const struct explanation *finding)
{
    static const char *const words[] = {
        [WEIGHT_SYMPTOM] = "possible", [WEIGHT_LIKELY] = "likely", [WEIGHT_CERTAIN] = "certain"};
    return words[finding->alternative ? WEIGHT_SYMPTOM : finding->sighting->pattern->weight];
}

static json_t *findings_json(struct explanations findings, const struct sighting_in_log *crash)
{
    json_t *list = json_array();
    EACH (finding, findings)
        json_array_append_new(list,
                              json_pack("{ss sb ss so sI so so so}", "cause", finding->result.cause->id,
                                        "harmless", finding->harmless, "likelihood", likelihood(finding),
                                        "line", json_text(finding->sighting->line), "line_number",
                                        (json_int_t)finding->sighting->number, "summary",
                                        json_text(finding->result.summary), "apart",
                                        json_text(finding->apart), "fix", fix_json(finding->result.fix)));
    return json_pack("{so so}", "findings", list, "unexplained_line", json_known(crash ? crash->number : 0));
}

static void print_finding(struct explanations findings, const struct explanation *finding)
{
    struct texts others = {0};
    EACH (other, findings)
        if (other->alternative && other->sighting == finding->sighting)
            texts_add(&others, other->result.cause->id);
    printf("%s%s\n", finding == findings.items ? "" : "\n",
           finding->harmless
               ? painted(GREEN, "HARMLESS")
               : painted(RED, format("%s (%s)", finding->result.cause->id, likelihood(finding))));
    print_hanging(format("  %lu> ", (unsigned long)finding->sighting->number),
                  format("%.300s", finding->sighting->line));
    print_hanging("  ", finding->result.summary);
    if (others.count)
        print_hanging("  ", format("It can also mean: %s.", texts_join(others, ", ")));
    if (finding->apart)
        print_hanging("  ", finding->apart);
    if (!finding->harmless)
        print_fixes((struct results){(struct result *)&finding->result, 1});
}

static int run(const struct options *options)
{
    const char *path = options->operands.count ? options->operands.items[0] : "-";
    if (text_is(path, "-") && isatty(STDIN_FILENO))
        fputs("Paste the log, then press Ctrl-D on a line of its own.\n", stderr);
    struct log log = {0};
    const char *problem = log_read(log_reader_new(), path, &log);
    if (problem)
        return usage_error(options, "cannot read '%s': %s", path, problem);
    const struct explanations findings = explain_log(log);
    const struct sighting_in_log *crash = unexplained_crash(log, findings);
    if (options->json)
        print_document(findings_json(findings, crash));
    else if (!findings.count)
        puts("The log is not recognised: no line in it is one that the doctor knows.\nRun rocm-doctor where "
             "it came from.");
    EACH (finding, findings)
        if (!options->json && !finding->alternative)
            print_finding(findings, finding);
    if (crash && !options->json)
        printf("\n%s: something did go wrong at line %lu, and the above is not its cause.\nRun rocm-doctor "
               "where it came from.\n",
               painted(YELLOW, "NOT RECOGNISED"), (unsigned long)crash->number);
    if (!findings.count)
        return EXIT_UNKNOWN;
    return findings.items[0].harmless ? EXIT_FINE : EXIT_FAULT;
}

const struct command EXPLAIN_COMMAND = {
    .name = "explain",
    .operand = "[FILE]",
    .summary = "Explain a log, from the file or standard input",
    .epilogue = "Exit status: 1 it shows a fault; 0 only harmless lines; 2 nothing was recognised.",
    .run = run,
};
