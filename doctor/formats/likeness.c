#include "doctor/formats/likeness.h"

#include <ctype.h>
#include <math.h>
#include <sys/param.h>

/* A term is known only by a hash below this. Two with the same hash count as one, which is rare enough. */
enum {
    TERM_COUNT = 1 << 21
};

/* A pair says less than its rarity suggests, since its words count too. */
static const double WEIGHT_OF_PAIR = 0.6;

struct term {
    uint32_t hash;
    bool is_pair;
};
struct terms LIST(struct term);

struct known_text {
    struct terms terms;
    double length; /* of its vector */
};

struct likeness {
    struct known_texts LIST(struct known_text) known;
    uint32_t *texts_with; /* for each term, how many known texts have it */
    bool *is_marked;      /* for each term; all are false between calls */
};

/* FNV-1a, of the letters in lower case. */
static uint32_t hash_on(uint32_t hash, const char *word, size_t length)
{
    const uint32_t prime = 16777619;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (uint32_t)tolower((unsigned char)word[i])) * prime;
    return hash;
}

static void mark_term(struct likeness *likeness, struct terms *terms, uint32_t hash, bool is_pair)
{
    hash %= TERM_COUNT;
    if (!likeness->is_marked[hash])
        *APPEND(*terms) = (struct term){.hash = hash, .is_pair = is_pair};
    likeness->is_marked[hash] = true;
}

/* Marks the text's terms, and gives each once. */
static struct terms mark_terms(struct likeness *likeness, const char *text)
{
    const uint32_t empty = 2166136261;
    struct terms terms = {0};
    uint32_t previous = empty; /* the word before, on the same line */
    while (*text) {
        size_t length = 0;
        while (isalpha((unsigned char)text[length]))
            length++;
        if (length >= 2) {
            const uint32_t word = hash_on(empty, text, length);
            mark_term(likeness, &terms, word, false);
            if (previous != empty)
                mark_term(likeness, &terms, hash_on(hash_on(previous, " ", 1), text, length), true);
            previous = word;
        }
        if (*text == '\n')
            previous = empty;
        text += length ? length : 1;
    }
    return terms;
}

static void unmark(struct likeness *likeness, struct terms terms)
{
    EACH (term, terms)
        likeness->is_marked[term->hash] = false;
}

static double squared_weight(const struct likeness *likeness, struct term term)
{
    const double rarity = log((double)likeness->known.count / MAX(likeness->texts_with[term.hash], 1));
    const double weight = term.is_pair ? rarity * WEIGHT_OF_PAIR : rarity;
    return weight * weight;
}

static double length_of(const struct likeness *likeness, struct terms terms)
{
    double sum = 0;
    EACH (term, terms)
        sum += squared_weight(likeness, *term);
    return sqrt(sum);
}

struct likeness *likeness_new(struct texts known)
{
    struct likeness *likeness = NEW(struct likeness);
    likeness->texts_with = pool_alloc(TERM_COUNT * sizeof *likeness->texts_with);
    likeness->is_marked = pool_alloc(TERM_COUNT * sizeof *likeness->is_marked);
    EACH (text, known) {
        const struct terms terms = mark_terms(likeness, *text);
        unmark(likeness, terms);
        EACH (term, terms)
            likeness->texts_with[term->hash]++;
        APPEND(likeness->known)->terms = terms;
    }
    EACH (text, likeness->known)
        text->length = length_of(likeness, text->terms);
    return likeness;
}

const double *likeness_to(struct likeness *likeness, const char *text)
{
    double *scores = pool_alloc(likeness->known.count * sizeof *scores);
    const struct terms terms = mark_terms(likeness, text);
    const double length = length_of(likeness, terms);
    EACH (known, likeness->known) {
        double shared = 0;
        EACH (term, known->terms)
            if (likeness->is_marked[term->hash])
                shared += squared_weight(likeness, *term);
        if (shared > 0)
            scores[known - likeness->known.items] = shared / (length * known->length);
    }
    unmark(likeness, terms);
    return scores;
}
