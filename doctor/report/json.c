#include "doctor/report/json.h"

#include "doctor/report/outputs.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum {
    SCHEMA_VERSION = 1
};

static json_t *seconds_json(double seconds)
{
    return json_real(round(seconds * 1000) / 1000);
}

static json_t *health_json(const struct health *health)
{
    if (!health->read)
        return json_null();
    return json_pack("{so so so so so}", "vram_used_bytes", json_known(health->used_bytes), "celsius",
                     json_known(health->celsius), "uncorrectable_errors",
                     health->counts_errors ? json_integer((json_int_t)health->uncorrectable) : json_null(),
                     "pcie_lanes", json_known(health->lanes), "pcie_max_lanes",
                     json_known(health->most_lanes));
}

static json_t *gpu_json(const struct gpu *gpu)
{
    bool described = !gpu->read_error;
    return json_pack(
        "{so so so so so sb so so so so so so s{so so so so}}", "pci", json_text(gpu->pci), "name",
        json_text(gpu->name), "gfx", json_text(gpu->gfx), "compute_units", json_known(gpu->compute_units),
        "vram_bytes", json_known(gpu->vram_bytes), "visible", gpu->visible, "hip_ordinal",
        gpu->visible ? json_integer((json_int_t)gpu->ordinal) : json_null(), "hip_target",
        json_text(gpu->hip_target), "device_id",
        json_text(gpu->device_id ? format("0x%04x", gpu->device_id) : NULL), "physical_gpu",
        described ? json_integer((json_int_t)gpu->physical) : json_null(), "integrated",
        gpu->gfx ? json_boolean(gpu->integrated) : json_null(), "health", health_json(&gpu->health),
        "firmware", "mec", json_known(gpu->firmware), "sdma", json_known(gpu->sdma_firmware), "mes",
        json_known(gpu->card ? gpu->card->mes_firmware : 0), "vbios",
        json_text(gpu->card ? gpu->card->vbios : NULL));
}

json_t *fix_json(struct fix fix)
{
    if (!fix.summary)
        return json_null();
    return json_pack("{so so so}", "summary", json_text(fix.summary), "commands", json_texts(fix.commands),
                     "verify", json_text(fix.verify));
}

static json_t *cause_json(const struct result *result)
{
    return json_text(result && result->cause ? result->cause->id : NULL);
}

static json_t *result_json(const struct result *result)
{
    return json_pack("{ss ss ss so so so so so so sb sb so}", "id", result->check->id, "status",
                     status_name(result->status), "scope", scope_name(result_scope(result)), "device",
                     result->gpu ? json_integer((json_int_t)result->gpu->index) : json_null(), "summary",
                     json_text(result->summary), "cause", cause_json(result), "evidence",
                     json_texts(result->evidence), "fix", fix_json(result->fix), "blocked_by",
                     json_text(result->blocked_by), "waived", result->waived, "inconclusive",
                     result->inconclusive, "seconds",
                     result->seconds > 0 ? seconds_json(result->seconds) : json_null());
}

json_t *results_json(struct results results)
{
    json_t *checks = json_array();
    EACH (result, results)
        json_array_append_new(checks, result_json(result));
    return checks;
}

static json_t *python_json(const struct python *python)
{
    if (!python->prefix)
        return json_null();
    json_t *packages = json_array();
    EACH (package, python->packages)
        json_array_append_new(packages,
                              json_pack("{so so so}", "name", json_text(package->name), "version",
                                        json_text(package->version), "path", json_text(package->site)));
    return json_pack("{so so ss so so}", "path", json_text(python->prefix), "interpreter",
                     json_text(python->interpreter), "kind", python->kind, "version",
                     json_text(version_text(python->version)), "packages", packages);
}

static json_t *rocm_json(const struct rocm *rocm)
{
    if (!rocm->hip)
        return json_null();
    return json_pack("{ss so so so so}", "packaging", packaging_name(rocm->packaging), "found_through",
                     json_text(rocm->origin), "path", json_text(rocm->prefix), "version",
                     json_text(version_text(rocm->version)), "hip_library", json_text(rocm->hip));
}

json_t *diagnosis_json(const struct diagnosis *diagnosis)
{
    const struct facts *facts = diagnosis->facts;
    const struct verdict *verdict = &diagnosis->verdict;
    json_t *gpus = json_array();
    EACH (gpu, facts->gpus)
        json_array_append_new(gpus, gpu_json(gpu));
    json_t *installations = json_array();
    EACH (rocm, facts->installations)
        json_array_append_new(installations, rocm_json(rocm));
    json_t *host = json_pack("{so so so}", "name", json_text(facts->host), "kernel", json_text(facts->kernel),
                             "situations", json_texts(situation_names(facts->process.situation)));
    json_t *driver = json_pack("{so so}", "version", json_text(version_text(facts->module.version)),
                               "kfd_version", json_text(version_text(facts->kfd.version)));
    return json_pack("{ss sI so ss ss sb so s{ss so so} so so so so so so}", "tool_version", XLR_VERSION,
                     "time", (json_int_t)time(NULL), "host", host, "source",
                     facts->settings.sysroot ? "recording" : "live", "level",
                     level_name(facts->settings.level), "strict", facts->settings.strict, "seconds",
                     seconds_json(diagnosis->seconds), "verdict", "status", verdict->status, "cause",
                     cause_json(verdict->culprit), "summary", json_text(verdict->summary), "driver", driver,
                     "rocm", rocm_json(&facts->rocm), "installations", installations, "python",
                     python_json(&facts->python), "gpus", gpus, "checks", results_json(diagnosis->results));
}

json_t *with_schema_version(json_t *body)
{
    json_t *document = json_pack("{si}", "schema_version", SCHEMA_VERSION);
    json_object_update_new(document, body);
    return document;
}

void print_document(json_t *body)
{
    json_t *document = with_schema_version(body);
    write_json(document, stdout);
    json_decref(document);
}
