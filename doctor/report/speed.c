#include "doctor/report/speed.h"

#include "doctor/report/terminal.h"

#include <stdio.h>

static const char *device_name(const struct speed *speed)
{
    const char *name = speed->gpu ? speed->gpu->name : NULL;
    EACH (task, speed->tasks)
        name = text_or(name, json_get_text(task->data, "name"));
    return name;
}

static json_t *figure_json(double value)
{
    return value > 0 ? json_real(value) : json_null();
}

static double share_of(const struct reading *reading)
{
    return reading->peak > 0 ? reading->median / reading->peak : 0;
}

static void add_feature(json_t *features, const char *operation, const char *precision, const char *state)
{
    if (!json_object_get(features, operation))
        json_object_set_new(features, operation, json_object());
    json_object_set_new(json_object_get(features, operation), precision, json_string(state));
}

json_t *speed_json(const struct speed *speed, struct findings findings)
{
    json_t *measures = json_object();
    json_t *features = json_object();
    EACH (finding, findings) {
        const struct reading *reading = &finding->reading;
        const struct texts parts = text_split(finding->name, '/');
        if (reading->measure)
            json_object_set_new(measures, finding->name,
                                json_pack("{ss ss so so so so so so}", "state", finding->state, "unit",
                                          reading->measure->unit, "median", figure_json(reading->median),
                                          "lowest", figure_json(reading->lowest), "highest",
                                          figure_json(reading->highest), "peak", figure_json(reading->peak),
                                          "share", figure_json(share_of(reading)), "baseline",
                                          figure_json(reading->baseline)));
        else
            add_feature(features, parts.items[0], parts.items[1], finding->state);
    }
    return json_pack("{ss so so so so so}", "device", speed->device, "name", json_text(device_name(speed)),
                     "gfx", json_text(speed->gpu ? speed->gpu->gfx : NULL), "pci",
                     json_text(speed->gpu ? speed->gpu->pci : NULL), "measures", measures, "features",
                     features);
}

static const char *figure_text(double value)
{
    if (!(value > 0))
        return "-";
    return value >= 1000 ? format("%.0f", value) : format("%.3g", value);
}

static void print_reading(const struct finding *finding)
{
    const struct reading *reading = &finding->reading;
    if (!(reading->median > 0)) {
        printf("  %-10s %9s\n", finding->name, finding->state);
        return;
    }
    printf("  %-10s %9s %-8s %6.0f%% %8s %7s%s\n", finding->name, figure_text(reading->median),
           reading->measure->unit, 100 * (reading->highest - reading->lowest) / reading->median,
           figure_text(reading->peak), reading->peak > 0 ? format("%.1f%%", 100 * share_of(reading)) : "-",
           reading->baseline > 0 ? format("   baseline %s", figure_text(reading->baseline)) : "");
}

void print_speed(const struct speed *speed, struct findings findings)
{
    print_hanging(format("%s  ", painted(BOLD, text_clean(speed->device))), text_or(device_name(speed), ""));
    EACH (finding, findings) {
        const bool first = finding == findings.items;
        if (finding->reading.measure && first)
            printf("\n  %-10s %9s %-8s %7s %8s %7s\n", "", "median", "", "spread", "peak", "share");
        if (finding->reading.measure)
            print_reading(finding);
        else if (first || finding[-1].reading.measure)
            printf("\n  %-22s %-12s %s\n", "", "f32", "f16");
        if (text_has(finding->name, "/f16"))
            printf("  %-22s %-12s %s\n", text_split(finding->name, '/').items[0], finding[-1].state,
                   finding->state);
    }
    putchar('\n');
}
