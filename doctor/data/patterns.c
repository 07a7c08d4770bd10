#include "doctor/data/patterns.h"

#include "doctor/base/json.h"
#include "kernels/embed.h"

EMBED(patterns_json, "doctor/data/patterns.json");

struct patterns patterns_all(void)
{
    json_t *rows = json_loads(patterns_json, 0, NULL);
    struct patterns all = {0};
    for (int weight = WEIGHT_CERTAIN; weight >= WEIGHT_NONE; weight--)
        for (size_t i = 0; i < json_array_size(rows); i++) {
            const json_t *row = json_array_get(rows, i);
            if (json_get_number(row, "weight") == weight)
                *APPEND(all) = (struct pattern){json_get_text(row, "phrase"),
                                                json_get_text(row, "regex"),
                                                text_words(json_get_text(row, "names")),
                                                text_words(json_get_text(row, "causes")),
                                                (enum weight)weight,
                                                json_get_texts(row, "with"),
                                                json_get_texts(row, "without"),
                                                json_get_text(row, "summary"),
                                                json_get_text(row, "apart"),
                                                text_words(json_get_text(row, "values"))};
        }
    json_decref(rows);
    return all;
}
