/* Causes in the machine and its kernel driver. */
#include "doctor/data/causes.h"

#define KERNEL_LOG "sudo dmesg | grep -iE 'amdgpu|kfd'"

/* clang-format off */
const struct cause DRIVER_CAUSES[] = {
    {"no-amd-gpu", SCOPE_NODE,
     "There is no AMD GPU on the PCI bus, in the driver's topology or behind WSL2's /dev/dxg.",
     REMEDIES(
        {.where = IN_WSL,
         .summary = "If this PC has an AMD GPU, install AMD's Adrenalin driver in Windows and restart WSL. A container "
                    "also needs --device /dev/dxg.",
         .commands = {"wsl.exe --shutdown"}},
        {.where = IN_SLURM, .summary = "Ask for a node that has GPUs.", .commands = {"srun --gres=gpu:1 rocm-doctor"}},
        {.where = IN_KUBERNETES,
         .summary = "Request amd.com/gpu in the container's resource limits, so that the pod lands on a GPU node."},
        {.summary = "Run this on a machine with an AMD GPU; a virtual machine needs one passed through. To check only "
                    "the software, as on a login node or in an image build:",
         .commands = {"rocm-doctor --no-gpu"}, .in_place = true})},

    {"driver-not-loaded", SCOPE_NODE,
     "The card is on the PCI bus, but the amdgpu kernel driver, or KFD, its compute half, is not serving it.",
     REMEDIES(
        {"blacklisted", .summary = "Take amdgpu off the blacklist in {file}, then load it. Rebuild the initramfs "
                                   "(update-initramfs -u, or dracut -f) to make that last.",
         .commands = {"sudo sed -i -E 's/^[[:space:]]*(blacklist|install)[[:space:]]+amdgpu([[:space:]]|$)/# &/' {file}",
                      "sudo modprobe amdgpu"}},
        {"parameter", .summary = "Remove {parameter} from the kernel's command line in /etc/default/grub, then reboot. "
                                 "On Fedora and RHEL, use grubby --remove-args.",
         .commands = {"sudoedit /etc/default/grub", "sudo update-grub"}},
        {"secure-boot", .summary = "Enrol the key that DKMS signs with, reboot and confirm it in the firmware's menu "
                                   "(on Ubuntu the key is /var/lib/shim-signed/mok/MOK.der). Or remove amdgpu-dkms "
                                   "and use the kernel's own, signed driver.",
         .commands = {"sudo mokutil --import /var/lib/dkms/mok.pub"}},
        {"dkms", .summary = "Install the headers of kernel {kernel} and build the driver. If it does not build, the "
                            "kernel is too new for it: remove amdgpu-dkms and use the kernel's own driver.",
         .commands = {"sudo dkms autoinstall -k {kernel}", "sudo modprobe amdgpu"}},
        {"absent", .summary = "Install the package that holds this kernel's amdgpu module. On Ubuntu:",
         .commands = {"sudo apt-get install linux-modules-extra-{kernel}", "sudo modprobe amdgpu"}},
        {"other-driver", .summary = "The card is reserved for virtual machines. To use it here, hand it to amdgpu.",
         .commands = {"echo {pci} | sudo tee /sys/bus/pci/devices/{pci}/driver/unbind",
                      "echo amdgpu | sudo tee /sys/bus/pci/devices/{pci}/driver_override",
                      "sudo modprobe amdgpu", "echo {pci} | sudo tee /sys/bus/pci/drivers_probe"}},
        {"refused", .summary = "The kernel's log says why the driver gave the card up. Missing firmware needs a newer "
                               "linux-firmware, an unknown chip a newer kernel, and a card that used to work a power "
                               "cycle.",
         .commands = {KERNEL_LOG}},
        {"no-kfd", .summary = "Use a kernel built with CONFIG_HSA_AMD=y, as distributions' are. If yours is, its log "
                              "says why KFD did not start.",
         .commands = {"grep CONFIG_HSA_AMD \"/boot/config-$(uname -r)\"", KERNEL_LOG}},
        {.summary = "Load the driver.", .commands = {"sudo modprobe amdgpu"}})},

    {"kfd-gpu-unsupported", SCOPE_NODE,
     "The driver has no compute support for this GPU. Graphics may still work.",
     REMEDIES(
        {"too-old", .summary = "No ROCm release works on this GPU. Mesa's OpenCL (rusticl) or Vulkan may still "
                               "compute on it."},
        {.summary = "The kernel's log says why KFD passed the GPU over. A recent GPU needs a newer kernel.",
         .commands = {KERNEL_LOG}})},

    {"pcie-atomics", SCOPE_NODE,
     "The path from the CPU to the GPU lacks PCIe atomic operations. The driver refuses some GPUs without them, and "
     "on the others kernels that call the host (printf, assert, parts of RCCL) cannot start.",
     REMEDIES(
        {.summary = "Put the card in a slot wired to the CPU, not to the chipset or a Thunderbolt link. In QEMU, pass "
                    "only function 0, without the card's audio function.",
         .verify = "sudo dmesg | grep -i atomics"})},

    {"kfd-open-einval", SCOPE_NODE,
     "The driver itself refuses to open /dev/kfd. Permissions are not at fault, so changing groups will not help.",
     REMEDIES(
        {.summary = "No cure is known. Read the kernel's log, reboot, and try another kernel.", .commands = {KERNEL_LOG}})},

    {"driver-error", SCOPE_NODE,
     "The driver fails a basic request, as it does after a GPU has hung, been reset or dropped off the bus.",
     REMEDIES({.summary = "Read the kernel's log, then reboot.", .commands = {KERNEL_LOG}})},

    {"driver-userspace-skew", SCOPE_NODE,
     "The kernel driver and ROCm are too far apart in age. A container uses the host's driver, whatever its image holds.",
     REMEDIES(
        {"save-area", .summary = "On gfx1151, use ROCm 7.2 or later together with a kernel whose KFD topology has "
                                 "cwsr_size.",
         .verify = "grep -r cwsr_size /sys/class/kfd/kfd/topology/nodes/*/properties"},
        {.summary = "Upgrade the kernel driver and ROCm together, or choose a ROCm that AMD lists for this driver.",
         .commands = {"cat /sys/module/amdgpu/version"}})},

    {"bad-gpu-firmware", SCOPE_NODE,
     "Version 0x83 of gfx1151's MES firmware, from linux-firmware 20251125, causes hangs and memory faults.",
     REMEDIES({.summary = "Install a later or an earlier linux-firmware, rebuild the initramfs and reboot.",
               .verify = "cat /sys/bus/pci/devices/{pci}/fw_version/mes_fw_version"})},

    {"apu-memory-limit", SCOPE_NODE,
     "Older kernels offer ROCm only part of the memory that the firmware reserves for an integrated GPU.",
     REMEDIES({.summary = "Upgrade to Linux 6.16.9 or later."})},

    {"wsl-runtime", SCOPE_ENVIRONMENT,
     "WSL2 has no KFD. ROCm reaches the GPU through /dev/dxg, which takes a runtime made for it: ROCr with librocdxg.",
     REMEDIES(
        {.where = IN_CONTAINER,
         .summary = "Give the container WSL's device and libraries, and use an image whose ROCm has librocdxg.",
         .commands = {"docker run --device /dev/dxg -v /usr/lib/wsl/lib/libdxcore.so:/usr/lib/libdxcore.so "
                      "-v /opt/rocm/lib/librocdxg.so:/usr/lib/librocdxg.so -e HSA_ENABLE_DXG_DETECTION=1 IMAGE"}},
        {.summary = "Install AMD's Windows driver and librocdxg, and let the loader and ROCr find it. A wheel that "
                    "bundles its own libhsa-runtime64.so needs one that knows WSL.",
         .commands = {"sudo ldconfig", "export HSA_ENABLE_DXG_DETECTION=1"}})},
    {0},
};
/* clang-format on */
