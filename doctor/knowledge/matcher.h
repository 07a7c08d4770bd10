/* The one matcher, for users' logs and for what the doctor's children print. It takes a text of any size in
 * constant memory, and keeps the first line that each pattern matches. */
#ifndef DOCTOR_KNOWLEDGE_MATCHER_H
#define DOCTOR_KNOWLEDGE_MATCHER_H

#include "doctor/formats/ending.h"
#include "doctor/knowledge/patterns.h"

struct log_match {
    const struct pattern *pattern;
    const char *line;
    size_t column;      /* of that line, at which the phrase ends */
    const char *before; /* the last few lines before it; NULL for a clue */
    uint64_t number;    /* of that line in the text */
    uint64_t offset;    /* which tells apart the lines that were escaped into one */
    struct bindings values;
};
/* The patterns whose conditions a text meets, one for each line, the heaviest first, and then the clues. */
struct log LIST(struct log_match);

enum {
    MATCHER_BLOCK = 96 << 10
};

/* It serves for one text after another. */
struct matcher *matcher_new(struct patterns patterns);
/* Has it keep the end of the text there, as the patterns see it. */
void matcher_keep_ending(struct matcher *matcher, struct ending *ending);
/* Takes the next piece of the text, of any size. */
void matcher_feed(struct matcher *matcher, const char *bytes, size_t length);
/* The same without a copy: write up to MATCHER_BLOCK bytes into the room, and then say how many. */
char *matcher_room(struct matcher *matcher);
void matcher_take(struct matcher *matcher, size_t length);
/* Goes on with another file of the same log. Gives the number of lines before it. */
uint64_t matcher_next_file(struct matcher *matcher);
/* Ends the text, and keeps the compiled expressions for the next. matcher_finish() must come last. */
struct log matcher_end_text(struct matcher *matcher);
/* Ends the text, and frees them. */
struct log matcher_finish(struct matcher *matcher);

/* The line by which a child's output gives its cause away, or NULL. */
const struct log_match *match_child_output(const char *output);

/* The same for the output of a user's program on ROCm, which may be any that the patterns know. */
const struct log_match *match_program_output(const char *output);
/* Some patterns count only in a log that is about AMD's GPUs. This says that the text is. */
void matcher_assume_rocm(struct matcher *matcher);

#endif
