/* Every operation of a platform against the cpu platform's. `make test` runs this on opencl, and `make
 * test-gpu` on rocm, which the first argument names. A second is a pattern of the tests to run. */
#include "kernels/operation.h"
#include "unit.h"

#include <math.h>
#include <stdio.h>

static const char *platform = "opencl";
static struct rig rig;

static void agrees(struct operation operation)
{
    struct trial trial = {rig.registry, rig.device, .random = 7};
    struct tally tally;
    trial_operation(&trial, &operation, NULL);
    assert_ok(trial_finish(&trial, &tally));
    assert_true(tally.compared > 0);
    if (tally.wrong)
        fail_msg("%zu of %zu are wrong: value %zu is %g, not %g", tally.wrong, tally.compared,
                 tally.first_wrong, tally.got, tally.expected);
}

static void small_operation(void **state)
{
    agrees(*(const struct operation *)*state);
}

static void a_batch_that_repeats(void **state)
{
    agrees((struct operation){.kind = OPERATION_GEMM, .gemm = {.m = 70, 33, 9, .alpha = 1}, .period = 3});
    agrees((struct operation){.kind = OPERATION_RNN, .rnn = {.steps = 2, .batch = 5, 3, 4}, .period = 2});
}

/* MIOpen has other code for one direction, and none of these sequences has all the steps. */
static void one_direction_with_short_sequences(void **state)
{
    static const uint32_t lengths[] = {1, 3, 2, 3};
    for (xlr_cell cell = XLR_LSTM; cell <= XLR_GRU; cell++)
        for (enum operation_kind kind = OPERATION_RNN; kind <= OPERATION_RNN_BACKWARD; kind++)
            agrees((struct operation){
                .kind = kind,
                .rnn = {.cell = cell, .steps = 4, .batch = 4, 3, 2, .layers = 2, .lengths = lengths}});
}

static void dropout_between_layers_as_the_reference(void **state)
{
    if (strcmp(platform, "opencl") != 0)
        skip(); /* MIOpen has its own random numbers: gradients.c checks its dropout */
    for (enum operation_kind kind = OPERATION_RNN; kind <= OPERATION_RNN_BACKWARD; kind++)
        agrees((struct operation){
            .kind = kind, .rnn = {.steps = 3, .batch = 3, 9, 2, .layers = 3, 2, .dropout = 0.4, .seed = 11}});
}

static void half_precision_rounds_to_the_nearest(void **state)
{
    for (uint16_t bits = 0; bits < 0x7bff; bits++) {
        const float low = xlr_half_to_float(bits);
        const float middle = (low + xlr_half_to_float(bits + 1)) / 2;
        assert_int_equal(xlr_half_from_float(-low), bits | 0x8000);
        assert_int_equal(xlr_half_from_float(middle), bits + (bits & 1));
        assert_int_equal(xlr_half_from_float(nextafterf(middle, 0)), bits);
        assert_int_equal(xlr_half_from_float(nextafterf(middle, INFINITY)), bits + 1);
    }
    assert_true(xlr_half_to_float(0x3c00) == 1 && xlr_half_to_float(1) == 0x1p-24F &&
                xlr_half_to_float(0x7bff) == 65504);
    assert_true(xlr_half_from_float(65520) == 0x7c00 && isnan(xlr_half_to_float(xlr_half_from_float(NAN))));
}

int main(int argc, char **argv)
{
    enum {
        OWN = 4,
        ROOM = 16
    };
    static struct operation operations[ROOM];
    static char names[ROOM][64];
    struct CMUnitTest tests[OWN + ROOM] = {cmocka_unit_test(half_precision_rounds_to_the_nearest),
                                           cmocka_unit_test(a_batch_that_repeats),
                                           cmocka_unit_test(one_direction_with_short_sequences),
                                           cmocka_unit_test(dropout_between_layers_as_the_reference)};
    size_t count = 0;
    for (const struct operation *operation = SMALL_OPERATIONS; operation->name; operation++)
        for (xlr_type type = XLR_F32; type <= (operation->kind < OPERATION_RNN ? XLR_F16 : XLR_F32);
             type++, count++) {
            operations[count] = *operation;
            operations[count].type = type;
            snprintf(names[count], sizeof names[count], "%s_in_%s", operation->name,
                     type == XLR_F16 ? "half" : "single");
            tests[OWN + count] =
                (struct CMUnitTest){names[count], small_operation, .initial_state = &operations[count]};
        }
    platform = argc > 1 ? argv[1] : platform;
    cmocka_set_test_filter(argc > 2 ? argv[2] : NULL);
    rig = rig_open(platform);
    const int failed = _cmocka_run_group_tests("reference", tests, OWN + count, NULL, NULL);
    rig_close(rig);
    return failed;
}
