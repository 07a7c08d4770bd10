#include "doctor/data/chips.h"

#include "doctor/data/support.h"
#include "doctor/formats/version.h"

/* The chips from before the kernel reported targets, by PCI device id, as libhsakmt knows them
 * (ROCm/ROCR-Runtime, libhsakmt/src/topology.c). Later ones are among the products. */
static const struct {
    const char *gfx;
    const char *device_ids;
} OLD_CHIPS[] = {
    {"gfx700", "1304 1305 1306 1307 1309 130a 130b 130c 130d 130e 130f 1310 1311 1312 1313 1315 1316 1317 "
               "1318 131b 131c 131d"},
    {"gfx701", "67a0 67a1 67a2 67a8 67a9 67aa 67b0 67b1 67b8 67b9 67ba 67be"},
    {"gfx801", "9870 9874 9875 9876 9877"},
    {"gfx802", "6920 6921 6928 6929 692b 692f 6930 6938 6939"},
    {"gfx803", "67c0 67c1 67c2 67c4 67c7 67c8 67c9 67ca 67cc 67cf 67d0 67df 67e0 67e1 67e3 67e7 67e8 67e9 "
               "67eb 67ef 67ff 694c 694e 694f 6980 6981 6985 6986 6987 6995 6997 699f 6fdf 7300 730f"},
    {"gfx900", "6860 6861 6862 6863 6864 6867 6868 6869 686a 686b 686c 686d 686e 687f"},
    {"gfx902", "15d8 15dd"},
    {"gfx904", "69a0 69a1 69a2 69a3 69af"},
    {"gfx906", "66a0 66a1 66a2 66a3 66a4 66a7 66af"},
    {"gfx908", "7388 738c 738e 7390"},
    {"gfx90c", "15e7 1636 1638 164c"},
    {"gfx1010", "7310 7312 7318 731a 731e 731f"},
    {"gfx1011", "7360 7362"},
    {"gfx1012", "7340 7341 7347"},
    {"gfx1013", "13f9 13fa 13fb 13fc 13fe 143f"},
};

const char *chip_gfx(unsigned device_id)
{
    const char *id = format("%04x", device_id);
    for (size_t i = 0; i < LENGTH(OLD_CHIPS); i++)
        if (text_has(OLD_CHIPS[i].device_ids, id))
            return OLD_CHIPS[i].gfx;
    struct products products = products_of_device(device_id, -1, NULL);
    return products.count ? products.items[0].gfx : NULL;
}

/* From the table of processors in LLVM's AMDGPUUsage. */
bool chip_is_integrated(const char *gfx)
{
    static const char *const targets[] = {"gfx700",  "gfx801",  "gfx810",  "gfx902",  "gfx909",
                                          "gfx90c",  "gfx1013", "gfx1033", "gfx1035", "gfx1036",
                                          "gfx1103", "gfx1150", "gfx1151", "gfx1152", "gfx1153"};
    for (size_t i = 0; i < LENGTH(targets); i++)
        if (text_is(gfx, targets[i]))
            return true;
    return false;
}

bool chip_predates_rocm(const char *gfx)
{
    return version_within(gfx_version(gfx), "0-8.0.2");
}

/* From needs_pci_atomics in the kernel's amdkfd/kfd_device.c. */
bool chip_needs_atomics(const char *gfx)
{
    return text_is(gfx, "gfx803") || (version_within(gfx_version(gfx), "10-11") && !chip_is_integrated(gfx));
}

/* Oland, Hainan, Tahiti, and Pitcairn with Verde, from the kernel's amdgpu_drv.c. */
bool chip_is_southern_islands(unsigned device_id)
{
    static const unsigned ranges[][2] = {
        {0x6600, 0x6631}, {0x6660, 0x666f}, {0x6780, 0x679f}, {0x6800, 0x683f}};
    for (size_t i = 0; i < LENGTH(ranges); i++)
        if (device_id >= ranges[i][0] && device_id <= ranges[i][1])
            return true;
    return false;
}

const char *pci_vendor_name(unsigned vendor)
{
    switch (vendor) {
    case 0x10de:
        return "NVIDIA";
    case 0x8086:
        return "Intel";
    default:
        return NULL;
    }
}
