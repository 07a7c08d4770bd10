/* A log, from its bytes to its findings. */
#include "doctor/check/explanation.h"
#include "tests/fuzz/fuzz.h"

static void try_input(const struct sample *sample)
{
    static struct log_reader *reader;
    reader = reader ? reader : log_reader_new();
    struct log log = {0};
    log_read(reader, sample->path, &log);
    const struct explanations findings = explain_log(log);
    EACH (finding, findings)
        MUST(finding->result.cause && finding->result.fix.summary &&
             (finding == findings.items || finding->harmless >= finding[-1].harmless));
}
