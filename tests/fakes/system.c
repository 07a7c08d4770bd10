/* ROCr, rocm_smi and amd-smi. FAKE_HSA_GPUS is the number of GPUs that ROCr finds, on buses from 3 up.
 * FAKE_ECC is the bus of a GPU with two uncorrectable errors. */
#include "fake.h"

#include <stdlib.h>

static uint64_t variable(const char *name, uint64_t fallback)
{
    const char *value = getenv(name);
    return value ? strtoull(value, NULL, 16) : fallback;
}

int hsa_init(void)
{
    return fake_enter(__func__);
}

int hsa_iterate_agents(int (*visit)(uint64_t, void *), void *context)
{
    for (uint64_t agent = 0; agent < variable("FAKE_HSA_GPUS", 1); agent++)
        visit(agent, context);
    return 0;
}

/* Its type, device id, compute units and PCI location: those of a Radeon RX 7900 XTX. */
int hsa_agent_get_info(uint64_t agent, int attribute, uint32_t *value)
{
    const uint32_t extended[] = {0x744c, 0, fake_is_wrong(__func__) ? 95 : 96, 0,
                                 0,      0, (uint32_t)(agent + 3) << 8};
    *value = attribute == 17 ? 1 : extended[attribute - 0xa000];
    return 0;
}

/* The management libraries list the GPUs in the reverse of HIP's order, as a join by index would get wrong.
 */
static uint64_t bus_of(uint32_t index)
{
    struct fake_gpu gpus[64];
    return gpus[(uint32_t)fake_gpus(gpus) - 1 - index].bus;
}

int rsmi_init(uint64_t flags)
{
    return fake_enter(__func__);
}

int rsmi_num_monitor_devices(uint32_t *count)
{
    struct fake_gpu gpus[64];
    *count = (uint32_t)fake_gpus(gpus);
    return 0;
}

int rsmi_dev_pci_id_get(uint32_t index, uint64_t *address)
{
    *address = bus_of(index) << 8;
    return 0;
}

int rsmi_dev_memory_usage_get(uint32_t index, int type, uint64_t *bytes)
{
    *bytes = bus_of(index) << 20;
    return fake_enter(__func__);
}

int rsmi_dev_temp_metric_get(uint32_t index, int sensor, int metric, int64_t *millidegrees)
{
    *millidegrees = metric == 0 ? 45000 : 110000;
    return 0;
}

int rsmi_dev_ecc_count_get(uint32_t index, uint64_t block, uint64_t *counts)
{
    counts[1] = bus_of(index) == variable("FAKE_ECC", 0) ? 2 : 0;
    return 0;
}

int rsmi_dev_pci_bandwidth_get(uint32_t index, uint32_t *table)
{
    /* As ROCm 6 has it for a GPU without power states, and as amd-smi has it. */
    table[1] = 24;
    table[2] = 5;
    table[70] = 16;
    table[75] = table[24] = (uint32_t)variable("FAKE_LANES", 0);
    return table[75] ? 0 : 2;
}

int amdsmi_init(uint64_t flags)
{
    return fake_enter(__func__);
}

int amdsmi_get_socket_handles(uint32_t *count, uintptr_t *sockets)
{
    rsmi_num_monitor_devices(count);
    for (uint32_t i = 0; i < *count; i++)
        sockets[i] = i;
    return 0;
}

int amdsmi_get_processor_handles(uintptr_t socket, uint32_t *count, uintptr_t *gpus)
{
    *count = 1;
    gpus[0] = socket;
    return 0;
}

int amdsmi_get_temp_metric(uint32_t index, int sensor, int metric, int64_t *degrees)
{
    *degrees = metric == 0 ? 45 : 110;
    return 0;
}

#define SAME_AS(function) __attribute__((alias(#function)))
int amdsmi_get_pcie_info(uint32_t index, uint32_t *table) SAME_AS(rsmi_dev_pci_bandwidth_get);
int amdsmi_get_gpu_bdf_id(uint32_t index, uint64_t *address) SAME_AS(rsmi_dev_pci_id_get);
int amdsmi_get_gpu_memory_usage(uint32_t index, int type, uint64_t *bytes) SAME_AS(rsmi_dev_memory_usage_get);
int amdsmi_get_gpu_ecc_count(uint32_t index, uint64_t block, uint64_t *counts)
    SAME_AS(rsmi_dev_ecc_count_get);
