# rocm-doctor. libxlr and the other libraries are linked in, so that the file needs only the C library.

DOCTOR_SOURCES := $(sort $(shell find doctor -name '*.c' -not -path 'doctor/knowledge/build/*' -not -path '*/watcher/*'))
DOCTOR_OBJECTS := $(call objects,$(DOCTOR_SOURCES)) $(GENERATED)/knowledge.o $(GENERATED)/watcher.o $(GENERATED)/shader.o
# All but main(), for other programs that are built on them.
DOCTOR_PARTS := $(filter-out %/main.o,$(DOCTOR_OBJECTS)) $(KERNEL_OBJECTS) $(LIBXLR)
static_if_possible = $(if $(wildcard $(shell $(CC) -print-file-name=lib$(1).a 2>/dev/null)),-l:lib$(1).a,-l$(1))
# msgpack's C library was renamed in its version 6.
MSGPACK := $(if $(wildcard $(shell $(CC) -print-file-name=libmsgpack-c.so 2>/dev/null)),msgpack-c,msgpackc)
LIBRARIES := jansson zstd minizip z $(MSGPACK) http_parser utf8proc
DOCTOR_LIBS := $(foreach name,$(LIBRARIES),$(call static_if_possible,$(name))) -lm -ldl

all: $(DOCTOR)

# An exported function, such as warn(), would take the place of the C library's for every vendor's library.
# With a section for each function, tests/structure.py can see who calls whom.
$(DOCTOR_OBJECTS) $(KERNEL_OBJECTS): private INCLUDES := -fvisibility=hidden -ffunction-sections -fdata-sections

$(DOCTOR): $(DOCTOR_OBJECTS) $(KERNEL_OBJECTS) $(LIBXLR) | $(GENERATED)/tables.checked
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ $(DOCTOR_LIBS) -o $@
	@echo 'built $@'

# A file of Python is embedded by one of the C files beside it.
$(foreach script,$(shell find doctor -name '*.py'),$(eval $(call objects,$(wildcard $(dir $(script))*.c)): $(script)))

# $(call as_array,NAME) makes C of the first prerequisite's bytes, as NAME_BYTES and NAME_SIZE.
as_array = { echo '\#include <stddef.h>'; echo '_Alignas(8) const unsigned char $(1)_BYTES[] = {'; \
	od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo '};'; echo 'const size_t $(1)_SIZE = sizeof $(1)_BYTES;'; } >$@

# The watcher goes into users' processes, so it needs no library at all, not even a sanitizer's.
$(GENERATED)/watcher.so: $(wildcard doctor/subjects/program/run/watcher/*) | $(BUILD)/prerequisites
	@mkdir -p $(@D)
	$(Q)$(CC) $(LANGUAGE) $(CPPFLAGS) $(WARNINGS) -O2 -ffreestanding -fno-stack-protector -fvisibility=hidden -fPIC \
		$(if $(filter aarch64,$(shell uname -m)),-mno-outline-atomics) \
		-shared -nostdlib -s -Wl,-z,defs,-z,noexecstack,-z,now $(filter %.c,$^) -o $@
$(GENERATED)/watcher.c: $(GENERATED)/watcher.so
	$(Q)$(call as_array,WATCHER)

$(GENERATED)/shader.spv: doctor/subjects/vulkan/shader.comp | $(BUILD)/prerequisites
	@mkdir -p $(@D)
	$(Q)glslangValidator --quiet -V $< -o $@
$(GENERATED)/shader.c: $(GENERATED)/shader.spv
	$(Q)$(call as_array,SHADER)

# The causes and the tables. The applications' come last, since the order of patterns counts.
KNOWLEDGE := $(sort $(wildcard doctor/knowledge/*/*.json)) kernels/targets.json $(sort $(wildcard doctor/subjects/apps/*/*.json))
GENERATOR_SOURCES := $(wildcard doctor/knowledge/build/generate*.c) doctor/formats/template.c \
	doctor/knowledge/members.c doctor/knowledge/situation.c \
	$(addprefix doctor/base/,clean.c halt.c json.c pool.c text.c thread.c)

$(GENERATED)/generate: $(GENERATOR_SOURCES) | $(BUILD)/prerequisites
	@mkdir -p $(@D)
	$(Q)$(CC) $(LANGUAGE) $(CPPFLAGS) $(WARNINGS) -pthread $^ $(DOCTOR_LIBS) -o $@

# The header keeps its date unless a name has changed, so that a new row of a table recompiles nothing else.
$(GENERATED)/knowledge.c: $(GENERATED)/generate $(KNOWLEDGE)
	@mkdir -p $(@D)/new
	$(Q)$(GENERATED)/generate $(@D)/new $(KNOWLEDGE)
	@cmp -s $(@D)/new/names.h $(@D)/names.h || cp $(@D)/new/names.h $(@D)
	@cp $(@D)/new/tables.json $(BUILD) && cp $(@D)/new/knowledge.c $@
$(GENERATED)/names.h: $(GENERATED)/knowledge.c ;

$(GENERATED)/%.o: $(GENERATED)/%.c
	$(Q)$(COMPILE) -MMD -MP -c $< -o $@

$(call objects,$(shell find doctor packaging tests -name '*.c')): | $(GENERATED)/names.h

$(GENERATED)/tables.checked: $(BUILD)/obj/doctor/knowledge/build/check_tables.o $(DOCTOR_PARTS)
	$(Q)$(LINK) $^ $(DOCTOR_LIBS) -o $(@D)/check_tables
	$(Q)$(@D)/check_tables $(BUILD)/tables.json
	@touch $@

.PHONY: docs
docs: $(DOCTOR) ## write the parts of docs/ that come from tables
	$(DOCTOR) causes --markdown >docs/causes.md
	docker/table.sh docs docs/images.md >$(BUILD)/images.md && cp $(BUILD)/images.md docs
