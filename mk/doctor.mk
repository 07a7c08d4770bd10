# rocm-doctor. libxlr and the other libraries are linked in, so that the file needs only the C library.

DOCTOR_OBJECTS := $(call objects,$(wildcard doctor/*/*.c))
# All but main(), for other programs that are built on them.
DOCTOR_PARTS := $(filter-out %/main.o,$(DOCTOR_OBJECTS)) $(KERNEL_OBJECTS) $(LIBXLR)
static_if_possible = $(if $(wildcard $(shell $(CC) -print-file-name=lib$(1).a 2>/dev/null)),-l:lib$(1).a,-l$(1))
# msgpack's C library was renamed in its version 6.
MSGPACK := $(if $(wildcard $(shell $(CC) -print-file-name=libmsgpack-c.so 2>/dev/null)),msgpack-c,msgpackc)
LIBRARIES := jansson zstd minizip z $(MSGPACK)
DOCTOR_LIBS := $(foreach name,$(LIBRARIES),$(call static_if_possible,$(name))) -lm -ldl

all: $(DOCTOR)

# An exported function, such as warn(), would take the place of the C library's for every vendor's library.
$(DOCTOR_OBJECTS): INCLUDES := -fvisibility=hidden

$(DOCTOR): $(DOCTOR_OBJECTS) $(KERNEL_OBJECTS) $(LIBXLR)
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ $(DOCTOR_LIBS) -o $@
	@echo 'built $@'

$(BUILD)/obj/doctor/data/tables.o: doctor/data/support.json
$(BUILD)/obj/doctor/data/patterns.o: doctor/data/patterns.json
$(BUILD)/obj/doctor/worker/python.o: doctor/worker/frameworks.py

.PHONY: docs
docs: $(DOCTOR) ## write the parts of docs/ that come from tables
	$(DOCTOR) causes --markdown >docs/causes.md
	docker/table.sh docs docs/images.md >$(BUILD)/images.md && cp $(BUILD)/images.md docs
