/* rocm-doctor support */
#include "doctor/check/verdict.h"
#include "doctor/cli/options.h"
#include "doctor/data/names.h"
#include "doctor/report/json.h"
#include "doctor/report/terminal.h"

#include <stdio.h>

struct question {
    struct subject subject;
    struct version rocm, jax, driver;
};

/* One line of the reply; `reason` is NULL for what was not asked. */
struct reply {
    const char *key, *title, *version;
    struct answer answer;
};
enum {
    ROCM,
    JAX,
    DRIVER,
    REPLIES
};

static const char *read_version(const char *text, const char *option, const char *word, const char *example,
                                struct version *version)
{
    if (text)
        *version = version_from_text(text, word);
    return text && !version->count
               ? format("--%s takes a version such as %s, not '%s'", option, example, text)
               : NULL;
}

static const char *read_question(const struct options *options, struct question *question)
{
    const char *named = options->gfx ? options->gfx : options->gpu;
    if (!text_or(text_trim(named), NULL))
        return "name a GPU with --gfx or --gpu, as in: rocm-doctor support --gpu 'RX 7900 XTX' --rocm 6.4";
    if (options->gfx && options->gpu)
        return "give either --gfx or --gpu, not both";
    question->subject = subject_from_text(named);
    return text_or(
        read_version(options->rocm, "rocm", "rocm", "6.4 or 7.2.4", &question->rocm),
        text_or(read_version(options->jax, "jax", text_has(options->jax, "jaxlib") ? "jaxlib" : "jax",
                             "0.7.1", &question->jax),
                read_version(options->driver, "driver", "amdgpu", "6.12.12 or 30.20", &question->driver)));
}

static struct answer ask_rocm(const struct question *question, struct version rocm)
{
    const struct subject *subject = &question->subject;
    struct answer answer = rocm_supports_any(subject->name, subject->products, rocm);
    const char *releases = rocm_releases_for(subject->products);
    if (subject->nearest.count)
        answer.reason =
            format("%s. The nearest names are %s", answer.reason, texts_join(subject->nearest, ", "));
    else if (answer.status != SUPPORTED || !question->rocm.count)
        answer.reason =
            format("%s. %s", answer.reason,
                   releases ? format("It is listed for %s", releases) : "No release in the tables lists it");
    return answer;
}

/* Module versions and releases look alike: module 6.2.4 is release 5.7. A known module version wins. */
static struct answer ask_driver(struct version driver, struct version rocm)
{
    const char *release = driver_release(driver);
    struct answer answer =
        driver_supports(text_or(release, format("%u.%u", driver.part[0], driver.part[1])), rocm);
    if (release)
        answer.reason =
            format("module %s is driver release %s; %s", version_text(driver), release, answer.reason);
    return answer;
}

static void answer_all(const struct question *question, struct reply replies[REPLIES])
{
    const struct subject *subject = &question->subject;
    struct version rocm = question->rocm.count ? question->rocm : rocm_newest();
    replies[ROCM] = (struct reply){"rocm", "ROCm", version_text(rocm)};
    replies[JAX] = (struct reply){"jax", "JAX", version_text(question->jax)};
    replies[DRIVER] = (struct reply){"driver", "Driver", version_text(question->driver)};
    if (question->rocm.count || !question->jax.count || question->driver.count || !subject->gfx)
        replies[ROCM].answer = ask_rocm(question, rocm);
    if (question->jax.count && subject->gfx)
        replies[JAX].answer = jax_supports(subject->gfx, question->jax, question->rocm);
    else if (question->jax.count)
        replies[JAX].answer = (struct answer){SUPPORT_UNKNOWN, "the GPU's target is not known"};
    if (question->driver.count)
        replies[DRIVER].answer = ask_driver(question->driver, rocm);
}

static void print_json(const struct subject *subject, const struct reply replies[REPLIES])
{
    struct texts products = {0};
    EACH (product, subject->products)
        texts_add(&products, product->name);
    json_t *document =
        json_pack("{ss so so so}", "date", support_date(), "gfx", json_text(subject->gfx), "products",
                  json_texts(products), "suggestions", json_texts(subject->nearest));
    for (const struct reply *reply = replies; reply < replies + REPLIES; reply++)
        json_object_set_new(document, reply->key,
                            !reply->answer.reason ? json_null()
                                                  : json_pack("{ss ss so so}", "version", reply->version,
                                                              "status", support_name(reply->answer.status),
                                                              "reason", json_text(reply->answer.reason),
                                                              "source", json_text(reply->answer.source)));
    print_document(document);
}

static void print_text(const struct subject *subject, const struct reply replies[REPLIES])
{
    static const enum colour colours[] = {
        [SUPPORTED] = GREEN, [DEPRECATED] = YELLOW, [SUPPORT_UNKNOWN] = YELLOW, [UNSUPPORTED] = RED};
    print_hanging(
        "", format("%s%s, as of %s", subject->name,
                   subject->gfx && !text_is(subject->gfx, subject->name) ? format(" (%s)", subject->gfx) : "",
                   support_date()));
    for (const struct reply *reply = replies; reply < replies + REPLIES; reply++) {
        if (!reply->answer.reason)
            continue;
        printf("\n%s %s: %s\n", reply->title, reply->version,
               painted(colours[reply->answer.status], support_name(reply->answer.status)));
        print_hanging("  ", format("%s.", reply->answer.reason));
        if (reply->answer.source)
            print_hanging("  Source: ", reply->answer.source);
    }
}

static int run(const struct options *options)
{
    struct question question = {0};
    const char *problem = read_question(options, &question);
    if (problem)
        return usage_error(options, "%s", problem);
    struct reply replies[REPLIES];
    answer_all(&question, replies);
    (options->json ? print_json : print_text)(&question.subject, replies);

    enum support worst = SUPPORTED;
    for (size_t i = 0; i < REPLIES; i++)
        worst = replies[i].answer.status > worst ? replies[i].answer.status : worst;
    static const int statuses[] = {[SUPPORT_UNKNOWN] = EXIT_UNKNOWN, [UNSUPPORTED] = EXIT_FAULT};
    return statuses[worst];
}

const struct command SUPPORT_COMMAND = {
    .name = "support",
    .summary = "Say whether a GPU is officially supported; needs no hardware",
    .options =
        (const struct option_spec[]){
            OPTION("gfx", gfx, "TARGET", "such as gfx1100 or 11.0.0"),
            OPTION("gpu", gpu, "NAME", "such as 'RX 7900 XTX' or MI250X"),
            OPTION("rocm", rocm, "VERSION", "the ROCm release; by default the newest in the tables"),
            OPTION("jax", jax, "VERSION", "the JAX release"),
            OPTION("driver", driver, "VERSION", "the amdgpu module's version, or the driver's release"),
            {0},
        },
    .epilogue = "Exit status: 1 if anything is unsupported, else 2 if anything is unknown, else 0.",
    .run = run,
};
