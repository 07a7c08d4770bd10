# make install, and the packages that are made from it.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
DESCRIBE := $(BUILD)/describe
DIST := $(BUILD)/dist
FILL_IN = sed 's|@VERSION@|$(VERSION)|; s|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|'
# $(call put,COMMAND,PATH) installs what the command prints.
put = install -d "$(DESTDIR)$(dir $(2))" && $(1) >"$(DESTDIR)$(2)" && chmod 644 "$(DESTDIR)$(2)"

.PHONY: install dist dist-tree wheel deb

$(DESCRIBE): $(BUILD)/obj/packaging/describe.o $(DOCTOR_PARTS)
	$(Q)$(LINK) $^ $(DOCTOR_LIBS) -o $@

all: $(DESCRIBE)

install: all ## install the tool, the library, their manuals and completions under DESTDIR and PREFIX
	$(Q)install -D $(DOCTOR) -t "$(DESTDIR)$(PREFIX)/bin"
	$(Q)install -Dm644 runtime/include/xlr/*.h -t "$(DESTDIR)$(PREFIX)/include/xlr"
	$(Q)install -Dm644 $(LIBXLR) $(BUILD)/lib/libxlr.so.$(VERSION) -t "$(DESTDIR)$(LIBDIR)"
	$(Q)cp -P $(BUILD)/lib/$(SONAME) $(BUILD)/lib/libxlr.so "$(DESTDIR)$(LIBDIR)"
	$(Q)install -Dm644 LICENSE README.md -t "$(DESTDIR)$(PREFIX)/share/doc/rocm-doctor"
	$(Q)install -Dm644 docs/* -t "$(DESTDIR)$(PREFIX)/share/doc/rocm-doctor/docs"
	$(Q)$(call put,$(FILL_IN) runtime/xlr.pc.in,$(LIBDIR)/pkgconfig/xlr.pc)
	$(Q)$(call put,$(FILL_IN) packaging/xlr-config.cmake.in,$(LIBDIR)/cmake/xlr/xlr-config.cmake)
	$(Q)$(call put,$(FILL_IN) packaging/xlr-config-version.cmake.in,$(LIBDIR)/cmake/xlr/xlr-config-version.cmake)
	$(Q)$(call put,$(FILL_IN) packaging/libxlr.3.in,$(PREFIX)/share/man/man3/libxlr.3)
	$(Q)$(call put,$(DESCRIBE) man,$(PREFIX)/share/man/man1/rocm-doctor.1)
	$(Q)$(call put,$(DESCRIBE) bash,$(PREFIX)/share/bash-completion/completions/rocm-doctor)
	$(Q)$(call put,$(DESCRIBE) zsh,$(PREFIX)/share/zsh/site-functions/_rocm-doctor)
	$(Q)$(call put,$(DESCRIBE) fish,$(PREFIX)/share/fish/vendor_completions.d/rocm-doctor.fish)

# What `make install` gives under $(DIST)/tree, built for glibc 2.28 with Debian 12's static libraries.
dist-tree:
	@ci/setup.sh build dist
	@ci/zig.sh >/dev/null
	@mkdir -p $(DIST) && touch $(DIST)/prerequisites && rm -rf $(DIST)/tree
	@$(AGAIN) -s install BUILD=$(DIST) CODE=$(CODE) DESTDIR=$(DIST)/tree CC=.cache/zig/cc SANITIZE= CFLAGS=-O2 LDFLAGS=-s \
		CPPFLAGS="-idirafter /usr/include -idirafter /usr/include/$$(cc -dumpmachine)" \
		DOCTOR_LIBS="$(foreach name,$(LIBRARIES),$$(cc -print-file-name=lib$(name).a)) -lm -ldl"
	@packaging/notices.sh $(LIBRARIES) >$(DIST)/tree$(PREFIX)/share/doc/rocm-doctor/NOTICES

dist: dist-tree ## build one file that needs only glibc 2.28, as build/dist/rocm-doctor
	@cp $(DIST)/tree$(PREFIX)/bin/rocm-doctor $(DIST)/tree$(PREFIX)/share/doc/rocm-doctor/NOTICES $(DIST)
	@echo $(DIST)/rocm-doctor

wheel: dist ## build a manylinux wheel that holds that file
	@packaging/wheel.sh $(DIST) $(VERSION)

deb: ## build a Debian package
	@$(AGAIN) -s dist-tree PREFIX=/usr
	@packaging/deb.sh $(DIST) $(VERSION)
