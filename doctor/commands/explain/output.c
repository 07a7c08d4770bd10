#include "doctor/commands/explain/output.h"

#include "doctor/base/json.h"
#include "doctor/commands/explain/closest.h"
#include "doctor/io/terminal.h"
#include "doctor/report/json.h"
#include "doctor/report/text.h"

#include <stdio.h>
#include <string.h>

#define RUN_IT "Where it came from, this watches the program and says more: rocm-doctor run -- COMMAND"

static const char *likelihood(const struct explanation *explanation)
{
    const struct reading *reading = explanation->reading;
    if (explanation->place)
        return "possible";
    if (reading->live || (reading->weight == WEIGHT_CERTAIN && reading->causes.count == 1))
        return "certain";
    return reading->weight > WEIGHT_SYMPTOM || reading->reason ? "likely" : "possible";
}

static const char *reason_of(const struct explanation *explanation)
{
    return explanation->place ? NULL : explanation->reading->reason;
}

static const struct log_file *file_of(struct log_files files, const struct log_match *match)
{
    const struct log_file *last = files.items;
    EACH (file, files)
        if (file->lines_before < match->number)
            last = file;
    return last;
}

static uint64_t number_in_file(struct log_files files, const struct log_match *match)
{
    return match->number - file_of(files, match)->lines_before;
}

static json_t *explanation_json(const struct explanation *explanation, struct log_files files)
{
    const struct log_match *match = explanation->reading->match;
    return json_pack("{ss sb ss so so sI so so so so so so}", "cause",
                     cause_row(explanation->finding.cause)->id, "harmless", explanation->harmless,
                     "likelihood", likelihood(explanation), "line", json_text(match->line), "file",
                     json_text(file_of(files, match)->path), "line_number",
                     (json_int_t)number_in_file(files, match), "summary",
                     json_text(explanation->finding.summary), "reason", json_text(reason_of(explanation)),
                     "apart", json_text(explanation->apart), "decide", json_text(explanation->decide), "fix",
                     fix_json(explanation->finding.fix), "otherwise", json_texts(explanation->otherwise));
}

static json_t *closest_json(const struct explanation *closest, struct log_files files)
{
    if (!closest)
        return json_null();
    json_t *object = explanation_json(closest, files);
    json_object_set_new(object, "known_line", json_text(line_of_example(closest->reading->match->pattern)));
    return object;
}

json_t *explained_log_json(struct explained_log log, struct log_files files)
{
    json_t *list = json_array();
    EACH (explanation, log.explanations)
        json_array_append_new(list, explanation_json(explanation, files));
    const struct log_match *failure = log.unexplained;
    return json_pack("{so so so so}", "findings", list, "unexplained_line",
                     json_known(failure ? number_in_file(files, failure) : 0), "unexplained_file",
                     json_text(failure ? file_of(files, failure)->path : NULL), "closest",
                     closest_json(log.closest, files));
}

/* Of a long line, the part around its phrase. */
static const char *excerpt(const struct log_match *match)
{
    const size_t longest = 300;
    const size_t most_before = 180;
    const char *line = match->line;
    if (strlen(line) <= longest)
        return line;
    const char *start = match->column > most_before ? line + match->column - most_before : line;
    return format("%s%.*s%s", start == line ? "" : "...", (int)longest, start,
                  strlen(start) > longest ? "..." : "");
}

static void print_line(struct log_files files, const struct log_match *match)
{
    if (files.count > 1)
        print_hanging("  In ", format("%s:", texts_join(text_split(file_of(files, match)->path, '\n'), "?")));
    print_hanging(format("  %lu> ", (unsigned long)number_in_file(files, match)), excerpt(match));
}

static void print_fix_and_steps(const struct explanation *explanation)
{
    print_fixes((struct findings){.items = (struct finding *)&explanation->finding, .count = 1});
    if (explanation->otherwise.count)
        puts("  If that does not help, or does not fit your setup:");
    EACH (step, explanation->otherwise)
        print_hanging("    - ", *step);
}

static void print_explanation(const struct explanation *explanation, struct log_files files)
{
    const struct reading *reading = explanation->reading;
    struct texts others = {0};
    for (size_t place = 1; place < reading->causes.count && !reading->live; place++)
        texts_add_once(&others, cause_row(reading->causes.items[place])->id);
    puts(explanation->harmless ? painted(GREEN, "HARMLESS")
                               : painted(RED, format("%s (%s)", cause_row(explanation->finding.cause)->id,
                                                     likelihood(explanation))));
    print_line(files, reading->match);
    print_hanging("  ", explanation->finding.summary);
    if (reading->reason)
        print_hanging("  ", reading->reason);
    if (others.count)
        print_hanging("  ", format("It can also mean: %s.", texts_join(others, ", ")));
    if (explanation->apart)
        print_hanging("  ", explanation->apart);
    if (explanation->decide)
        printf("  Where it came from, this decides: %s\n", explanation->decide);
    if (!explanation->harmless)
        print_fix_and_steps(explanation);
}

static void print_closest(const struct explanation *closest, struct log_files files)
{
    const struct log_match *match = closest->reading->match;
    printf("\n%s: this line is like a message that the doctor knows.\n", painted(YELLOW, "A GUESS"));
    print_line(files, match);
    print_hanging("  The known message: ", line_of_example(match->pattern));
    print_hanging("  If yours means the same: ", closest->finding.summary);
    print_fix_and_steps(closest);
}

void print_explained_log(struct explained_log log, struct log_files files)
{
    EACH (explanation, log.explanations) {
        if (explanation->place)
            continue;
        if (explanation != log.explanations.items)
            putchar('\n');
        print_explanation(explanation, files);
    }
    if (!log.explanations.count) {
        puts("The log is not recognised: no line in it is one that the doctor knows.");
    } else if (log.unexplained) {
        printf("\n%s: line %lu looks like a failure, and the above is not its cause.\n",
               painted(YELLOW, "NOT RECOGNISED"), (unsigned long)number_in_file(files, log.unexplained));
    }
    if (log.unexplained)
        print_line(files, log.unexplained);
    if (is_unrecognised(log))
        puts(RUN_IT);
    if (log.closest)
        print_closest(log.closest, files);
}
