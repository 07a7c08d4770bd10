/* The registry, and plugins and callers of other ages than the library. */
#include "unit.h"

#include <pthread.h>
#include <stdatomic.h>

static atomic_int loads;
static int unloads;
static xlr_code load_result;

static xlr_error *load(const xlr_host *host, void **state)
{
    loads++;
    host->identify(host, "libtest.so", "1.2");
    return load_result ? host->error(load_result, 7, "the test says no") : NULL;
}

static void unload(void *state)
{
    unloads++;
}

static xlr_error *one_device(void *state, size_t *count)
{
    *count = 1;
    return NULL;
}

static xlr_error *open_device(void *state, size_t ordinal, void **device, xlr_device_info *info)
{
    return NULL;
}

static xlr_error *never_called(void *device)
{
    fail();
    return NULL;
}

/* An older plugin's table: it ends before `synchronize`. */
static const xlr_platform_ops OLD_OPS = {.size = offsetof(xlr_platform_ops, synchronize),
                                         .device_count = one_device,
                                         .open = open_device,
                                         .synchronize = never_called};
static const xlr_plugin_desc TEST = {sizeof TEST,     XLR_PLUGIN_ABI, XLR_KIND_PLATFORM, "test",
                                     .ops = &OLD_OPS, .load = load,   .unload = unload};

static xlr_registry *registry_with(const xlr_plugin_desc *desc, xlr_code result)
{
    xlr_registry *registry = NULL;
    loads = unloads = 0;
    load_result = result;
    assert_ok(xlr_registry_create(NULL, &registry));
    assert_ok(xlr_registry_add(registry, desc));
    return registry;
}

static void *ask_state(void *plugin)
{
    return xlr_plugin_state(plugin) == XLR_STATE_REGISTERED ? plugin : NULL;
}

static void a_plugin_loads_once_and_only_when_needed(void **state)
{
    xlr_registry *registry = registry_with(&TEST, XLR_OK);
    xlr_plugin *plugin = xlr_registry_find(registry, "test");
    assert_int_equal(loads, 0);
    pthread_t threads[8];
    for (size_t i = 0; i < COUNT(threads); i++)
        pthread_create(&threads[i], NULL, ask_state, plugin);
    for (size_t i = 0; i < COUNT(threads); i++) {
        void *answer = NULL;
        pthread_join(threads[i], &answer);
        assert_ptr_equal(answer, plugin);
    }
    assert_int_equal(loads, 1);
    assert_null(xlr_plugin_reason(plugin));
    assert_string_equal(xlr_plugin_version(plugin), "1.2");
    xlr_registry_destroy(registry);
    assert_int_equal(unloads, 1);
}

static void a_failed_load_gives_a_state_and_a_reason(void **state)
{
    const xlr_code codes[] = {XLR_NOT_FOUND, XLR_MISSING_SYMBOL, XLR_INCOMPATIBLE, XLR_VENDOR_ERROR};
    const char *const states[] = {"not-installed", "missing-symbol", "incompatible", "load-failed"};
    for (size_t i = 0; i < COUNT(codes); i++) {
        xlr_registry *registry = registry_with(&TEST, codes[i]);
        xlr_plugin *plugin = xlr_registry_find(registry, "test");
        size_t count = 0;
        assert_string_equal(xlr_state_name(xlr_plugin_state(plugin)), states[i]);
        assert_string_equal(xlr_plugin_reason(plugin), "the test says no");
        assert_fails(xlr_device_count(plugin, &count), codes[i],
                     "the test plugin is not registered: the test says no");
        xlr_registry_destroy(registry);
        assert_int_equal(unloads, 0);
    }
}

static void a_duplicate_and_another_abi_are_listed_and_never_loaded(void **state)
{
    xlr_plugin_desc future = TEST;
    future.abi++;
    future.name = "future";
    xlr_plugin_desc twin = TEST;
    twin.name = "cpu";
    xlr_registry *registry = registry_with(&future, XLR_OK);
    assert_ok(xlr_registry_add(registry, &twin));
    size_t last = 0;
    while (xlr_registry_at(registry, last + 1))
        last++;
    assert_int_equal(xlr_plugin_state(xlr_registry_at(registry, last)), XLR_STATE_DUPLICATE);
    assert_int_equal(xlr_plugin_state(xlr_registry_find(registry, "cpu")), XLR_STATE_REGISTERED);
    assert_int_equal(xlr_plugin_state(xlr_registry_find(registry, "future")), XLR_STATE_INCOMPATIBLE);
    assert_int_equal(loads, 0);
    xlr_registry_destroy(registry);
}

static void what_an_older_plugin_lacks_is_unimplemented(void **state)
{
    struct rig rig = {.registry = registry_with(&TEST, XLR_OK)};
    xlr_blas *blas = NULL;
    assert_ok(xlr_device_open(xlr_registry_find(rig.registry, "test"), 0, &rig.device));
    assert_fails(xlr_synchronize(rig.device), XLR_UNIMPLEMENTED,
                 "the test plugin does not implement synchronize");
    assert_fails(xlr_blas_create(rig.device, &blas), XLR_UNIMPLEMENTED, "has no blas plugin");
    rig_close(rig);
}

static void a_newer_caller_works_until_it_uses_a_new_field(void **state)
{
    struct {
        xlr_options options;
        uint64_t later;
    } newer = {{.size = sizeof newer}};
    xlr_registry *registry = NULL;
    assert_ok(xlr_registry_create(&newer.options, &registry));
    xlr_registry_destroy(registry);
    newer.later = 1;
    assert_fails(xlr_registry_create(&newer.options, &registry), XLR_UNIMPLEMENTED, "does not know");
    assert_fails(xlr_registry_create(&(xlr_options){0}, &registry), XLR_INVALID_ARGUMENT,
                 "set it to sizeof(xlr_options)");
    assert_null(registry);
}

static void buffers_copy_at_offsets_and_check_their_bounds(void **state)
{
    const char *const platforms[] = {"cpu", "opencl"};
    for (size_t i = 0; i < COUNT(platforms); i++) {
        struct rig rig = rig_open(platforms[i]);
        xlr_buffer *from = upload(rig.device, "abcdefgh", 8);
        xlr_buffer *to = upload(rig.device, "........", 8);
        char text[8] = {0};
        assert_ok(xlr_buffer_copy(to, 2, from, 5, 3));
        assert_ok(xlr_buffer_read(to, 1, text, 5));
        assert_string_equal(text, ".fgh.");
        assert_fails(xlr_buffer_read(to, 4, text, 5), XLR_INVALID_ARGUMENT, "has 8 bytes");
        assert_fails(xlr_buffer_write(to, SIZE_MAX, text, 2), XLR_INVALID_ARGUMENT, "has 8 bytes");
        assert_fails(xlr_buffer_copy(to, 0, NULL, 0, 1), XLR_INVALID_ARGUMENT, "`from` is NULL");
        xlr_device *none = NULL;
        assert_fails(xlr_device_open(xlr_registry_find(rig.registry, platforms[i]), 99, &none), XLR_NO_DEVICE,
                     "no device 99");
        xlr_buffer_destroy(from);
        xlr_buffer_destroy(to);
        rig_close(rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plugin_loads_once_and_only_when_needed),
        cmocka_unit_test(a_failed_load_gives_a_state_and_a_reason),
        cmocka_unit_test(a_duplicate_and_another_abi_are_listed_and_never_loaded),
        cmocka_unit_test(what_an_older_plugin_lacks_is_unimplemented),
        cmocka_unit_test(a_newer_caller_works_until_it_uses_a_new_field),
        cmocka_unit_test(buffers_copy_at_offsets_and_check_their_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
