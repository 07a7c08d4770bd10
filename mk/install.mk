# make install, and the packages that are made from it.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
DESCRIBE := $(BUILD)/describe
DIST := $(BUILD)/dist
TREE := $(DIST)/tree
FILL_IN = sed 's|@VERSION@|$(VERSION)|; s|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|'
# $(call put,COMMAND,PATH) installs what the command prints.
put = install -d "$(DESTDIR)$(dir $(2))" && $(1) >"$(DESTDIR)$(2)" && chmod 644 "$(DESTDIR)$(2)"

.PHONY: install install-libxlr dist dist-tree wheel deb rpm release

$(DESCRIBE): $(BUILD)/obj/packaging/describe.o $(DOCTOR_PARTS)
	$(Q)$(LINK) $^ $(DOCTOR_LIBS) -o $@

all: $(DESCRIBE)

install-libxlr: libxlr ## install only the library, with its headers and manual
	$(Q)install -Dm644 runtime/include/xlr/*.h -t "$(DESTDIR)$(PREFIX)/include/xlr"
	$(Q)install -Dm644 $(LIBXLR) $(BUILD)/lib/libxlr.so.$(VERSION) -t "$(DESTDIR)$(LIBDIR)"
	$(Q)cp -P $(BUILD)/lib/$(SONAME) $(BUILD)/lib/libxlr.so "$(DESTDIR)$(LIBDIR)"
	$(Q)$(call put,$(FILL_IN) runtime/xlr.pc.in,$(LIBDIR)/pkgconfig/xlr.pc)
	$(Q)$(call put,$(FILL_IN) packaging/xlr-config.cmake.in,$(LIBDIR)/cmake/xlr/xlr-config.cmake)
	$(Q)$(call put,$(FILL_IN) packaging/xlr-config-version.cmake.in,$(LIBDIR)/cmake/xlr/xlr-config-version.cmake)
	$(Q)$(call put,$(FILL_IN) packaging/libxlr.3.in,$(PREFIX)/share/man/man3/libxlr.3)

install: all install-libxlr ## install the tool, the library, their manuals and completions under DESTDIR and PREFIX
	$(Q)install -D $(DOCTOR) -t "$(DESTDIR)$(PREFIX)/bin"
	$(Q)install -Dm644 LICENSE README.md -t "$(DESTDIR)$(PREFIX)/share/doc/rocm-doctor"
	$(Q)install -Dm644 docs/* -t "$(DESTDIR)$(PREFIX)/share/doc/rocm-doctor/docs"
	$(Q)$(call put,$(DESCRIBE) man,$(PREFIX)/share/man/man1/rocm-doctor.1)
	$(Q)$(call put,$(DESCRIBE) bash,$(PREFIX)/share/bash-completion/completions/rocm-doctor)
	$(Q)$(call put,$(DESCRIBE) zsh,$(PREFIX)/share/zsh/site-functions/_rocm-doctor)
	$(Q)$(call put,$(DESCRIBE) fish,$(PREFIX)/share/fish/vendor_completions.d/rocm-doctor.fish)
# A module that put the system's own folders first would hide every other module's programs.
ifeq ($(filter /usr /usr/local,$(PREFIX:/=)),)
	$(Q)$(call put,$(FILL_IN) packaging/modulefile.in,$(PREFIX)/share/modulefiles/rocm-doctor/$(VERSION))
endif

# What `make install` gives under $(TREE), built for glibc 2.28 with Debian 12's static libraries.
# Zig adds debugging information unless it is told not to, and that would name this folder.
dist-tree:
	@ci/setup.sh build dist
	@ci/zig.sh >/dev/null
	@mkdir -p $(DIST) && touch $(DIST)/prerequisites && rm -rf $(TREE)
	@$(AGAIN) -s install BUILD=$(DIST) CODE=$(CODE) DESTDIR=$(TREE) CC=.cache/zig/cc SANITIZE= CFLAGS='-O2 -g0' LDFLAGS=-s \
		CPPFLAGS="-idirafter /usr/include -idirafter /usr/include/$$(cc -dumpmachine)" \
		DOCTOR_LIBS="$(foreach name,$(LIBRARIES),$$(cc -print-file-name=lib$(name).a)) -lm -ldl"
	@packaging/notices.sh $(LIBRARIES) >$(TREE)$(PREFIX)/share/doc/rocm-doctor/NOTICES

dist: dist-tree ## build one file that needs only glibc 2.28, as build/dist/rocm-doctor
	@install -m755 $(TREE)$(PREFIX)/bin/rocm-doctor $(DIST)
	@install -m644 $(TREE)$(PREFIX)/share/doc/rocm-doctor/NOTICES $(DIST)
	@echo $(DIST)/rocm-doctor

# Every date in a package is the last commit's. A source archive has that date on its files.
wheel deb rpm: export SOURCE_DATE_EPOCH ?= $(shell [ -e .git ] && git log -1 --format=%ct || stat -c %Y Makefile)

wheel: dist ## build a manylinux wheel that holds that file, and a source archive
	@packaging/wheel.sh $(DIST)

deb: dist ## build a Debian package
	@$(MAKE) -s dist-tree TREE=$(DIST)/deb PREFIX=/usr LIBDIR=/usr/lib
	@packaging/deb.sh $(DIST)/deb $(VERSION)

rpm: dist ## build an RPM
	@ci/setup.sh packages
	@$(MAKE) -s dist-tree TREE=$(DIST)/rpm PREFIX=/usr LIBDIR=/usr/lib64
	@packaging/rpm.sh $(DIST)/rpm $(VERSION)

release: wheel deb rpm ## gather all of those, the tables, their checksums and their provenance in build/release
	@ci/setup.sh release
	@ci/release/gather.sh $(DIST) $(CODE) $(BUILD)/release
