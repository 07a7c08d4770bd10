/* All that the probes have found. Checks judge these and read nothing else.
 * An unknown string is NULL and an unknown quantity is 0. */
#ifndef DOCTOR_PROBE_FACTS_H
#define DOCTOR_PROBE_FACTS_H

#include "doctor/data/situation.h"
#include "doctor/probe/frameworks.h"

enum level {
    LEVEL_QUICK,
    LEVEL_SMOKE,
    LEVEL_FULL
};

/* One --require. */
struct need {
    const char *key, *value;
    double amount;
};

/* What the user asked for. */
struct settings {
    enum level level;
    const char *sysroot;
    const char *rocm;
    const char *python;
    bool no_gpu;
    double timeout;
    struct needs LIST(struct need) needs;
    struct texts only, skip, scopes;
    bool strict;
    bool runs_kernels; /* whether a selected check needs them */
};

enum {
    PCI_VENDOR_AMD = 0x1002
};

/* A graphics or accelerator function on the PCI bus, of any vendor. */
struct card {
    const char *pci;
    const char *folder; /* in sysfs */
    const char *driver;
    unsigned vendor, device;
    int revision; /* -1 if unknown */
    uint64_t vram_bytes;
    const char *iommu; /* its group's type: "identity", "DMA" or "DMA-FQ" */
    uint64_t mes_firmware;
    const char *vbios;
};

/* A device node, and what came of opening it. */
struct node {
    const char *path;
    int error; /* 0 if it opened */
    int map_error;
    bool has_owner; /* whether the four below are known */
    unsigned uid, gid, mode;
    const char *group;
    bool caller_is_member; /* by the group database, whatever groups the process holds */
};

/* A GPU's sensors and counters, from sysfs and then from rocm_smi or amd-smi. */
struct health {
    bool read;         /* something is known */
    const char *power; /* its runtime_status, such as "suspended" */
    bool link_idles;   /* it has power states, so its width of the moment says nothing */
    const char *stuck; /* a sensor file that did not answer */
    uint64_t used_bytes;
    uint64_t celsius, critical_celsius;
    bool counts_errors;
    uint64_t uncorrectable;
    uint64_t lanes, most_lanes;
};

/* A GPU node of the driver: a GPU, or one partition of it. */
struct gpu {
    size_t index;
    int read_error; /* why the driver would not describe it */
    unsigned node;
    unsigned thunk_node; /* its number once the nodes that ROCr passes over are left out */
    const char *pci;
    const char *name;
    const char *gfx;
    unsigned location; /* KFD's location_id */
    unsigned device_id;
    uint64_t compute_units;
    uint64_t vram_bytes;
    uint64_t megahertz, memory_megahertz, memory_bits;
    uint64_t firmware, sdma_firmware;
    uint64_t unique_id;
    unsigned render_minor;
    size_t physical; /* the index of the first partition of the same GPU */
    bool integrated;
    bool lacks_atomics;
    bool has_save_area_size;
    const struct card *card;

    struct node render;
    bool allotted;        /* it is not one that the cgroup or the container leaves out */
    bool usable;          /* ROCr would enumerate it */
    size_t rocr_position; /* its number in ROCR_VISIBLE_DEVICES, if usable */
    const char *override_variable, *override;
    bool visible; /* predicted, until HIP has answered */
    bool predicted;
    size_t ordinal; /* HIP's, if visible */
    const char *hip_target, *hip_pci;

    struct health health;
    const struct job *kernels, *gemm, *conv;
    const struct job
        *small_stack_crash;         /* the first try at `conv`, if it had to be made again on a large stack */
    const struct job *without_sdma; /* the kernels again, after a copy hung */
};

struct kfd {
    bool present;         /* the topology exists */
    struct texts damaged; /* nodes whose files make no sense */
    struct node device;
    struct version version;
};

/* The amdgpu kernel module. The second half is gathered only when a card has no driver. */
struct module {
    bool loaded, built_in;
    struct version version; /* only AMD's DKMS build has one */

    const char *blacklisted_by;
    const char *disabled_by; /* a kernel parameter */
    bool secure_boot;
    bool dkms_source, dkms_built;
    bool files_known, in_tree;
};

struct process {
    unsigned situation;
    bool known; /* whether the three below are */
    unsigned uid;
    struct texts gids;
    bool under_sudo;
};

/* One of the variables that hide GPUs, and what it did. */
struct mask {
    const char *variable, *value;
    size_t before, after;
    const char *bad_entry; /* where parsing stopped */
};

struct wsl {
    bool present;
    bool amd_driver;
    struct node device;
};

struct facts {
    struct settings settings;
    const char *host, *kernel;
    struct process process;

    struct cards LIST(struct card) cards;
    struct module module;
    struct kfd kfd;
    struct wsl wsl;
    bool has_dev; /* false in a recording without /dev */
    bool has_dri;
    struct gpus LIST(struct gpu) gpus;
    struct mask rocr_mask, hip_mask;
    const char *override;       /* HSA_OVERRIDE_GFX_VERSION; each GPU has the value that applies to it */
    bool numbered_as_predicted; /* by HIP */
    uint64_t shm_bytes;

    struct rocm rocm;
    struct installations installations; /* every one that was found, with that under examination first */
    struct shadow shadow;
    struct library libraries[LIBRARY_COUNT];
    struct bare_names LIST(struct bare_name) bare_names;
    const char *conda_libstdcxx;
    struct gaps conda_gaps;
    const char *engine_folder; /* hipDNN's */
    struct engine_plugins LIST(struct engine_plugin) engines;
    struct folder temporary;
    struct folders LIST(struct folder) miopen_folders;

    const struct job *hip_devices;
    const struct job *conv_on_all; /* every GPU in one process */
    const struct job *thunk, *smi; /* NULL if there is no such library */
    const struct job *peers, *ipc;
    const struct job *opencl;
    const char *working_ipc_mode; /* the value of HSA_ENABLE_IPC_MODE_LEGACY that cured a failure */

    struct python python;
    struct jax jax;
    struct torch torch;
};

#define EACH_LIBRARY(library, facts)                           \
    for (const struct library *(library) = (facts)->libraries; \
         (library) < (facts)->libraries + LIBRARY_COUNT; (library)++)

/* Whether its first kernel and its matrix product were right. */
bool gpu_computes(const struct gpu *gpu);
/* Whether nothing stands between this process and the machine, so that a device node that it lacks, all lack.
 */
bool facts_root_on_host(const struct facts *facts);
size_t facts_visible(const struct facts *facts);
/* The visible GPUs between which copies are tried: one partition of each, and none that is integrated. */
struct peers LIST(const struct gpu *);
struct peers facts_peers(const struct facts *facts);
size_t facts_amd_cards(const struct facts *facts);
/* Whether two PCI addresses differ in their function at most. */
bool pci_same_slot(const char *a, const char *b);
const char *level_name(enum level level);

#endif
