/* The smoke kernels: executed from source on OpenCL, and inspected as compiled for each GPU. */
#include "kernels/proof.h"
#include "runtime/plugins/rocm/target.h"
#include "unit.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>

static struct tally run_proof(struct rig rig, xlr_module *module, const char *name, uint64_t seed)
{
    const struct proof *proof = SMOKE_PROOFS;
    while (strcmp(proof->name, name) != 0)
        proof++;
    struct tally tally = {0};
    assert_ok(proof_run(proof, rig.registry, rig.device, module, seed, &tally));
    assert_true(tally.compared > 0);
    return tally;
}

static void every_kernel_is_right_on_opencl(void **state)
{
    struct rig rig = rig_open("opencl");
    xlr_module *module = NULL;
    assert_ok(xlr_module_load(rig.device, &SMOKE_PROGRAM, &module));
    for (const struct proof *proof = SMOKE_PROOFS; proof->name; proof++)
        for (uint64_t seed = 0; seed < 50; seed++)
            assert_int_equal(run_proof(rig, module, proof->name, seed).wrong, 0);
    assert_fails(xlr_module_launch(module, &(xlr_launch){sizeof(xlr_launch), "absent"}), XLR_NOT_FOUND,
                 "no kernel named absent");
    xlr_module_unload(module);
    rig_close(rig);
}

/* Each takes from one kernel the very thing that it is there to prove. */
static const struct {
    const char *proof, *right, *wrong;
} MUTATIONS[] = {
    {"elementwise", "if (i < count)", "if (true)"},
    {"local", "BARRIER();\n        sums[lane] += earlier;", "sums[lane] += earlier;"},
    {"atomics", "ATOMIC_ADD(&next_ticket, 1)", "next_ticket"},
    {"scratch", "slots[value % SLOTS]", "slots[0]"},
    {"half", "out[i] = x[i] * y[i];", "out[i] = x[i];"},
    {"half", "vstore_half_rte", "vstore_half_rtz"},
    {"double", "x[i] * y[i] + x[i]", "(float)(x[i] * y[i] + x[i])"},
    {"matmul", "start < k; start += TILE", "start + TILE <= k; start += TILE"},
};

static void every_proof_catches_its_broken_kernel(void **state)
{
    char *source = strdup(SMOKE_PROGRAM.source);
    for (size_t i = 0; i < COUNT(MUTATIONS); i++) {
        const char *at = strstr(source, MUTATIONS[i].right);
        assert_non_null(at);
        char *mutated = NULL;
        assert_true(asprintf(&mutated, "%.*s%s%s", (int)(at - source), source, MUTATIONS[i].wrong,
                             at + strlen(MUTATIONS[i].right)) > 0);
        free(source);
        source = mutated;
    }
    struct rig rig = rig_open("opencl");
    xlr_module *module = NULL;
    assert_ok(xlr_module_load(rig.device, &(xlr_program){sizeof(xlr_program), source}, &module));
    for (size_t i = 0; i < COUNT(MUTATIONS); i++)
        if (run_proof(rig, module, MUTATIONS[i].proof, 1).wrong == 0)
            fail_msg("the broken %s kernel passed", MUTATIONS[i].proof);
    xlr_module_unload(module);
    free(source);
    rig_close(rig);
}

/* The first two words of a kernel's descriptor: its bytes of local and of scratch memory. */
static const uint32_t *descriptor(const char *file, const char *name)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff);
    const Elf64_Shdr *table = sections;
    while (table->sh_type != SHT_DYNSYM)
        table++;
    const Elf64_Sym *symbols = (const Elf64_Sym *)(file + table->sh_offset);
    const uint32_t *found = NULL;
    for (size_t i = 1; i < table->sh_size / sizeof *symbols; i++) {
        assert_int_not_equal(symbols[i].st_shndx, SHN_UNDEF);
        const Elf64_Shdr *home = &sections[symbols[i].st_shndx];
        if (strcmp(file + sections[table->sh_link].sh_offset + symbols[i].st_name, name) == 0)
            found = (const uint32_t *)(file + home->sh_offset + symbols[i].st_value - home->sh_addr);
    }
    assert_non_null(found);
    return found;
}

static void the_compiler_kept_local_and_scratch_memory_on_every_target(void **state)
{
    enum {
        MACHINE_AMDGPU = 224,
        ABI_V4 = 2,
        ABI_V6 = 4
    };
    assert_true(SMOKE_PROGRAM.object_count >= 42);
    for (size_t i = 0; i < SMOKE_PROGRAM.object_count; i++) {
        const xlr_code_object *code = &SMOKE_PROGRAM.objects[i];
        const Elf64_Ehdr *header = code->data;
        assert_int_equal(header->e_machine, MACHINE_AMDGPU);
        assert_int_equal(header->e_ident[EI_ABIVERSION], strstr(code->target, "generic") ? ABI_V6 : ABI_V4);
        assert_true(descriptor(code->data, "smoke_local.kd")[0] >= 1024);
        assert_true(descriptor(code->data, "smoke_scratch.kd")[1] >= 256);
        assert_int_equal(descriptor(code->data, "smoke_elementwise.kd")[1], 0);
        descriptor(code->data, "smoke_double.kd");
    }
}

static const char *chosen(const xlr_program *program, const char *target)
{
    bool generic = false;
    const xlr_code_object *code = xlri_target_choose(program, target, &generic);
    return code ? code->target : "none";
}

static void a_gpu_gets_its_own_code_or_its_familys_or_none(void **state)
{
    const char *const pairs[][2] = {{"gfx803", "gfx803"},
                                    {"gfx90a:sramecc+:xnack-", "gfx90a"},
                                    {"gfx1251", "gfx1251"},
                                    {"gfx1154", "gfx11-generic"},
                                    {"gfx1037", "gfx10-3-generic"},
                                    {"gfx941:xnack+", "gfx9-4-generic"},
                                    {"gfx1202", "gfx12-generic"},
                                    {"gfx1252", "none"},
                                    {"gfx1300", "none"},
                                    {"gfx110", "none"},
                                    {"", "none"}};
    for (size_t i = 0; i < COUNT(pairs); i++)
        assert_string_equal(chosen(&SMOKE_PROGRAM, pairs[i][0]), pairs[i][1]);
    const xlr_code_object objects[] = {{"gfx90a:xnack+"}, {"gfx90a:xnack-"}, {"gfx9-generic"}};
    const xlr_program program = {sizeof program, NULL, objects, COUNT(objects)};
    assert_string_equal(chosen(&program, "gfx90a:sramecc+:xnack-"), "gfx90a:xnack-");
    assert_string_equal(chosen(&program, "gfx908"), "none");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_is_right_on_opencl),
        cmocka_unit_test(every_proof_catches_its_broken_kernel),
        cmocka_unit_test(the_compiler_kept_local_and_scratch_memory_on_every_target),
        cmocka_unit_test(a_gpu_gets_its_own_code_or_its_familys_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
