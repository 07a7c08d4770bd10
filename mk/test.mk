# Tests, linters and benchmarks.

UNITS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*.c))
FAKE := $(BUILD)/tests/libfake.so
RECORDING ?= ../shared/machines/mi210-x8.tar.gz

C_FILES = $(shell find runtime kernels doctor tests -name '*.[ch]' -o -name '*.cl')
SHELL_FILES = .ci/run $(shell find ci examples kernels tests -name '*.sh' -o -name '*.bash' -o -name '*.bats')

.PHONY: test test-gpu test-stacks test-programs lint format bench

$(BUILD)/obj/tests/%.o: WARNINGS += -Wno-unused-parameter

$(UNITS): $(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(filter-out %/main.o,$(DOCTOR_OBJECTS)) $(KERNEL_OBJECTS) $(LIBXLR)
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ $(DOCTOR_LIBS) -lcmocka -o $@

$(FAKE): $(wildcard tests/fakes/*.[ch])
	@mkdir -p $(@D)
	$(Q)$(CC) $(LANGUAGE) $(WARNINGS) -Wno-unused-parameter -Wno-missing-prototypes $(CFLAGS) -shared -fPIC \
		$(filter %.c,$^) -lm -o $@

test-programs: all $(UNITS) $(FAKE)

test: ## run the tests that need no GPU
	@ci/setup.sh build test no-gpu
	@$(AGAIN) -s test-programs
	@CC='$(CC)' SANITIZERS='$(SANITIZERS)' tests/run.sh $(BUILD) e2e

test-gpu: ## run the tests that need a GPU, under GPU_LAUNCHER if it is set
	@ci/setup.sh build test
	@$(AGAIN) -s test-programs
	@tests/run.sh $(BUILD) gpu

test-stacks: ## run the tests on real ROCm packages, which it downloads into .cache/
	@ci/setup.sh build test stacks
	@$(AGAIN) -s all
	@tests/run.sh $(BUILD) stacks

lint: ## check the sources with clang-format, clang-tidy and shellcheck
	@ci/setup.sh build test lint
	$(Q)clang-format-22 --dry-run -Werror $(C_FILES)
	$(Q)shellcheck -x $(SHELL_FILES)
	$(Q)printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P$(JOBS) -n8 sh -c \
		'clang-tidy-22 --quiet "$$@" -- $(LANGUAGE) -Iruntime' sh

format: ## rewrite the sources as clang-format wants them
	clang-format-22 -i $(C_FILES)

bench: ## measure the quick level on RECORDING, and archs on rocBLAS, each against its peer
	@ci/setup.sh build stacks bench
	@$(AGAIN) -s all
	@tests/bench/quick.sh $(abspath $(DOCTOR)) $(RECORDING)
	@tests/bench/archs.sh $(abspath $(DOCTOR)) "$$(ci/fetch-library.sh experimental librocblas5)"
