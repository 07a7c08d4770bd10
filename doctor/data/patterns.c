#include "doctor/data/patterns.h"

#include "doctor/base/json.h"
#include "kernels/embed.h"

EMBED(patterns_json, "doctor/data/patterns.json");

/* With the phrases of each list that is named. The lists are the first rows. */
static struct texts conditions(const json_t *rows, const json_t *row, const char *key)
{
    const struct texts given = json_get_texts(row, key);
    struct texts all = {0};
    EACH (entry, given) {
        struct texts phrases = {entry, 1};
        for (size_t i = 0; json_object_get(json_array_get(rows, i), "list"); i++)
            if (text_is(json_get_text(json_array_get(rows, i), "list"), *entry))
                phrases = json_get_texts(json_array_get(rows, i), "phrases");
        EACH (phrase, phrases)
            texts_add(&all, *phrase);
    }
    return all;
}

struct patterns patterns_all(void)
{
    json_t *rows = json_loads(patterns_json, 0, NULL);
    struct patterns all = {0};
    for (int weight = WEIGHT_CERTAIN; weight >= WEIGHT_NONE; weight--)
        for (size_t i = 0; i < json_array_size(rows); i++) {
            const json_t *row = json_array_get(rows, i);
            if (json_object_get(row, "phrase") && json_get_number(row, "weight") == weight)
                *APPEND(all) = (struct pattern){json_get_text(row, "phrase"),
                                                json_get_text(row, "regex"),
                                                text_words(json_get_text(row, "names")),
                                                text_words(json_get_text(row, "causes")),
                                                (enum weight)weight,
                                                conditions(rows, row, "with"),
                                                conditions(rows, row, "without"),
                                                json_get_text(row, "summary"),
                                                json_get_text(row, "apart"),
                                                text_words(json_get_text(row, "values"))};
        }
    json_decref(rows);
    return all;
}
