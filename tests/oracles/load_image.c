/* Loads a file that holds the smoke kernels on the first GPU, runs one, and prints the target that was taken.
 */
#include "kernels/proof.h"

#include <stdio.h>

int main(void)
{
    static char bytes[1 << 20];
    const size_t size = fread(bytes, 1, sizeof bytes, stdin);
    xlr_registry *registry = NULL;
    xlr_device *device = NULL;
    xlr_module *module = NULL;
    struct tally tally = {0};
    xlr_error *error = xlr_registry_create(NULL, &registry);
    error = error ? error : xlr_device_open(xlr_registry_find(registry, "rocm"), 0, &device);
    error = error ? error : xlr_module_load_image(device, bytes, size, &module);
    error = error ? error : proof_run(&SMOKE_PROOFS[1], registry, device, module, 1, &tally);
    puts(error ? xlr_error_message(error) : xlr_module_target(module));
    const bool right = !error && !tally.wrong;
    xlr_error_free(error);
    xlr_module_unload(module);
    xlr_device_close(device);
    xlr_registry_destroy(registry);
    return !right;
}
