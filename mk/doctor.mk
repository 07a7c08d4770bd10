# rocm-doctor. libxlr and jansson are linked in, so that the file needs only the C library.

DOCTOR_OBJECTS := $(call objects,$(wildcard doctor/*/*.c))
JANSSON ?= $(if $(wildcard $(shell $(CC) -print-file-name=libjansson.a)),-l:libjansson.a,-ljansson)
DOCTOR_LIBS := $(JANSSON) -lm -ldl

all: $(DOCTOR)

$(DOCTOR): $(DOCTOR_OBJECTS) $(KERNEL_OBJECTS) $(LIBXLR)
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ $(DOCTOR_LIBS) -Wl,--exclude-libs,ALL -o $@
	@echo 'built $@'

$(BUILD)/obj/doctor/data/products.o: doctor/data/support.json

.PHONY: docs
docs: $(DOCTOR) ## write docs/causes.md from the table of causes
	$(DOCTOR) causes --markdown >docs/causes.md
