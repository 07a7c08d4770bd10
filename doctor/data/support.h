/* What AMD and JAX say they support, from the dated tables in support.json. Support is by product and is not
 * monotonic in the version, so nothing is inferred from neighbouring rows: what the tables lack is unknown.
 */
#ifndef DOCTOR_DATA_SUPPORT_H
#define DOCTOR_DATA_SUPPORT_H

#include "doctor/base/json.h"
#include "doctor/formats/version.h"

/* The parsed file, and the day on which it was true. */
const json_t *support_tables(void);
const char *support_date(void);

struct product {
    const char *name;
    const char *gfx;
    const char *line;  /* "instinct", "pro", "radeon" or "ryzen"; NULL if the tables do not say */
    const char *since; /* the first ROCm to list it, if that is later than for the rest of its line */
    struct texts aliases;
};
struct products LIST(struct product);

struct products products_all(void);
struct products products_of_gfx(const char *gfx);
/* Those that a PCI device may be. `revision` may be -1, and `gfx` NULL. */
struct products products_of_device(unsigned device_id, int revision, const char *gfx);
/* "AMD Radeon RX 7900 XTX", or several joined by " / " where the ids do not tell them apart; or NULL. */
const char *product_name(unsigned device_id, int revision, const char *gfx);

/* From best to worst, for a target: it is as supported as the best of its products. */
enum support {
    SUPPORTED,
    DEPRECATED,
    SUPPORT_UNKNOWN,
    UNSUPPORTED
};

struct answer {
    enum support status;
    const char *reason;
    const char *source; /* NULL where the tables have nothing */
};

const char *support_name(enum support status);

/* Whether any of the products, which `subject` stands for, is supported. */
struct answer rocm_supports_any(const char *subject, struct products products, struct version rocm);
/* The same for one GPU that could be any of the products: unknown unless they all agree. */
struct answer rocm_supports_gpu(const char *subject, struct products products, struct version rocm);
/* The releases that list any of the products, such as "5.7.1 to 7.2.4, 7.10 to 10.1"; or NULL. */
const char *rocm_releases_for(struct products products);
struct version rocm_newest(void);

/* Such as "0.4.21 to 0.11.2"; or NULL. */
const char *jax_releases_accepting(const char *gfx);
/* None for a release that the tables lack. */
struct texts jax_accepted_targets(struct version jax);
/* `rocm` may be unknown. */
struct answer jax_supports(const char *gfx, struct version jax, struct version rocm);

/* `module` is as in /sys/module/amdgpu/version. Gives the driver's release, such as "6.4", or NULL. */
const char *driver_release(struct version module);
struct answer driver_supports(const char *release, struct version rocm);

/* Loops with `row` as each row of a table. */
#define EACH_ROW(row, table)                                                 \
    for (size_t row##_index = 0, row##_once = 1; row##_once; row##_once = 0) \
        for (const json_t *(row);                                            \
             ((row) = json_array_get(json_object_get(support_tables(), table), row##_index)); row##_index++)

#endif
