include $(srcdir)/sources.mk

# a*b+c is fused only in the vector kernels, and -ffast-math is never used: a blow-up must stay
# visible as NaN.
LANGUAGE_FLAGS = -std=c11 -fno-math-errno $(OPENMP_CFLAGS)
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wvla -Wformat=2 \
  -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wundef $(WERROR)

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/tests \
  $(GSL_CFLAGS) $(HDF5_CFLAGS) $(XXHASH_CFLAGS) $(EXPAT_CFLAGS) $(ZLIB_CFLAGS) \
  $(ISAL_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = $(LANGUAGE_FLAGS) -ffp-contract=off
# The kernels and the rest call each other, so the rest is searched again after them. libresolv has
# the base64 that puts an animation into the web page.
PRODUCT_LINK = $(noinst_LIBRARIES) libsweep.a $(GSL_LIBS) $(HDF5_LIBS) $(XXHASH_LIBS) \
  $(EXPAT_LIBS) $(ZLIB_LIBS) $(ISAL_LIBS) -lresolv

# The program

bin_PROGRAMS = sweep
sweep_SOURCES = $(PROGRAM_FILES)
sweep_CFLAGS = $(AM_CFLAGS) $(WARNINGS)
# Runs are reused only by the build that made them, which this digest names.
sweep_LDFLAGS = -Wl,--build-id
# A scheme in C calls these.
sweep_LDFLAGS += '-Wl,--export-dynamic-symbol=sweep_*'
sweep_LDADD = $(PRODUCT_LINK)
sweep_DEPENDENCIES = $(noinst_LIBRARIES)

include_HEADERS = src/plugin/sweep.h

noinst_LIBRARIES = libsweep.a
libsweep_a_CFLAGS = $(AM_CFLAGS) $(WARNINGS)
libsweep_a_SOURCES = $(LIBRARY_FILES)

# The vector kernels, once for each instruction set: see src/linalg/instructions.h.

WIDE_FLAGS = $(LANGUAGE_FLAGS) -ffp-contract=fast $(WARNINGS)

noinst_LIBRARIES += libbaseline.a
libbaseline_a_SOURCES = $(WIDE_FILES)
libbaseline_a_CFLAGS = $(WIDE_FLAGS)
if X86_64
noinst_LIBRARIES += libavx2.a libavx512.a
libavx2_a_SOURCES = $(WIDE_FILES)
libavx2_a_CFLAGS = $(WIDE_FLAGS) -DWIDE_AVX2 -mavx2 -mfma
libavx512_a_SOURCES = $(WIDE_FILES)
libavx512_a_CFLAGS = $(WIDE_FLAGS) -DWIDE_AVX512 -mavx512f -mavx512dq -mavx512vl -mfma
endif

# The manual and the examples. The program prints its own references, so a cross build has no
# man page: `sweep list man` prints it on the target.

if !CROSS_COMPILING
man1_MANS = sweep.1
endif
CLEANFILES = sweep.1
sweep.1: sweep$(EXEEXT)
	$(AM_V_GEN)./sweep$(EXEEXT) list man >$@.new && mv $@.new $@

.PHONY: manual
manual: sweep$(EXEEXT)
	./sweep$(EXEEXT) list markdown >$(srcdir)/docs/keys.md
	$(PYTHON) $(srcdir)/scripts/scheme_table.py ./sweep$(EXEEXT)

# These folders go whole, so that a new example or page needs no line here.
nobase_dist_doc_DATA = README.md NEWS results/order.svg
EXTRA_DIST = configs docs scripts
install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(pkgdatadir)' '$(DESTDIR)$(docdir)'
	cp -R $(srcdir)/configs '$(DESTDIR)$(pkgdatadir)'
	cp -R $(srcdir)/docs '$(DESTDIR)$(docdir)'
	chmod -R u+w,a+rX '$(DESTDIR)$(pkgdatadir)' '$(DESTDIR)$(docdir)'

uninstall-local:
	cd $(srcdir) && find configs -depth -exec rm -df '$(DESTDIR)$(pkgdatadir)/{}' ';'
	cd $(srcdir) && find docs -depth -exec rm -df '$(DESTDIR)$(docdir)/{}' ';'

uninstall-hook:
	-rmdir '$(DESTDIR)$(pkgdatadir)' '$(DESTDIR)$(docdir)/results' '$(DESTDIR)$(docdir)'

dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -r {} +

# `make figures` runs each config into results/NAME/, unless that folder is newer than the program,
# the config and the files that it names. --trust is for the configs that run a command.
STUDIES = $(patsubst $(srcdir)/configs/%.ini,%,$(wildcard $(srcdir)/configs/*.ini \
  $(srcdir)/configs/schemes/*.ini))
STUDY_FILES = $(filter-out %.ini,$(shell find '$(srcdir)/configs' -type f))
files_named_in = $(foreach path,$(STUDY_FILES),$(if $(findstring $(notdir $(path)),$(1)),$(path)))

.PHONY: figures
figures: $(STUDIES:%=results/%/.drawn)

.SECONDEXPANSION:
results/%/.drawn: $(srcdir)/configs/%.ini sweep$(EXEEXT) $$(wildcard results/$$*/results.h5) \
  $$(call files_named_in,$$(file <$(srcdir)/configs/$$*.ini))
	$(AM_V_GEN)./sweep --quiet --trust --out $(@D) $< && touch $@

# Tests

LDADD = $(PRODUCT_LINK) $(CMOCKA_LIBS)
check_PROGRAMS = $(UNIT_TESTS)
TESTS = $(USER_TESTS) $(check_PROGRAMS)
TEST_EXTENSIONS = .py
TAP_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh
LOG_DRIVER = $(TAP_DRIVER)
PY_LOG_DRIVER = $(TAP_DRIVER)
PY_LOG_COMPILER = $(PYTHON) -B -m pytest -p no:cacheprovider -qq --no-summary -o console_output_style=none
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=TAP SWEEP='$(abs_builddir)/sweep' \
  SOURCE_FOLDER='$(abs_srcdir)' CC='$(CC)' SWEEP_TAP=1 XDG_CACHE_HOME='$(abs_builddir)/.cache';

clean-local:
	rm -rf .cache

if !HAVE_TEST_TOOLS
BUILT_TEST_TOOLS = missing-test-tools
missing-test-tools:
	@echo 'The tests need: apt-get install libcmocka-dev python3-pytest python3-h5py' \
	  'python3-meshio. Then run ./configure again.' >&2; exit 1
endif
check_DATA = $(BUILT_TEST_TOOLS)

EXTRA_DIST += $(USER_TESTS) $(TEST_SUPPORT) tests/fixtures tests/fuzz tests/inputs \
  $(BASELINES:=.ini) $(BASELINES:=.h5)

# The results that `make check` compares with.
BASELINES = results/baseline results/baseline_solid
.PHONY: baseline
baseline: sweep
	cd $(srcdir) && for name in $(BASELINES); do \
	  $(abs_builddir)/sweep $$name.ini --out $(abs_builddir)/$$name --no-figures --quiet && \
	  cp $(abs_builddir)/$$name/results.h5 $$name.h5 || exit; \
	done

# scripts/fuzz builds this in a copy of the sources.
.PHONY: fuzzer
fuzzer: $(noinst_LIBRARIES)
	$(COMPILE) -fsanitize=fuzzer -o $@ $(srcdir)/tests/fuzz/$(FUZZ_TARGET)_fuzz.c $(LDFLAGS) \
	  $(PRODUCT_LINK) $(LIBS)
