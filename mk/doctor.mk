# rocm-doctor. libxlr and the other libraries are linked in, so that the file needs only the C library.

DOCTOR_OBJECTS := $(call objects,$(wildcard doctor/*/*.c))
static_if_possible = $(if $(wildcard $(shell $(CC) -print-file-name=lib$(1).a 2>/dev/null)),-l:lib$(1).a,-l$(1))
# msgpack's C library was renamed in its version 6.
MSGPACK := $(if $(wildcard $(shell $(CC) -print-file-name=libmsgpack-c.so 2>/dev/null)),msgpack-c,msgpackc)
DOCTOR_LIBS := $(foreach name,jansson zstd minizip z $(MSGPACK),$(call static_if_possible,$(name))) -lm -ldl

all: $(DOCTOR)

$(DOCTOR): $(DOCTOR_OBJECTS) $(KERNEL_OBJECTS) $(LIBXLR)
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ $(DOCTOR_LIBS) -Wl,--exclude-libs,ALL -o $@
	@echo 'built $@'

$(BUILD)/obj/doctor/data/products.o: doctor/data/support.json
$(BUILD)/obj/doctor/worker/python.o: doctor/worker/frameworks.py

.PHONY: docs
docs: $(DOCTOR) ## write docs/causes.md from the table of causes
	$(DOCTOR) causes --markdown >docs/causes.md
