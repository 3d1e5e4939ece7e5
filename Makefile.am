# a*b+c is fused only in the vector kernels, and -ffast-math is never used: a blow-up must stay
# visible as NaN.
LANGUAGE_FLAGS = -std=c11 -fno-math-errno $(OPENMP_CFLAGS)
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wvla -Wformat=2 \
  -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wundef $(WERROR)

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/tests \
  $(GSL_CFLAGS) $(HDF5_CFLAGS) $(XXHASH_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = $(LANGUAGE_FLAGS) -ffp-contract=off
# The kernels and the rest call each other, so the rest is searched again after them.
PRODUCT_LINK = $(noinst_LIBRARIES) libsweep.a $(GSL_LIBS) $(HDF5_LIBS) $(XXHASH_LIBS)

bin_PROGRAMS = sweep
sweep_SOURCES =
sweep_CFLAGS = $(AM_CFLAGS) $(WARNINGS)
sweep_LDADD = $(PRODUCT_LINK)
sweep_DEPENDENCIES = $(noinst_LIBRARIES)

noinst_LIBRARIES = libsweep.a
libsweep_a_CFLAGS = $(AM_CFLAGS) $(WARNINGS)
libsweep_a_SOURCES =

# The vector kernels, once for each instruction set: see src/linalg/instructions.h.

WIDE_FILES = src/fem/elasticity_wide.c src/linalg/band_double_wide.c src/linalg/band_single_wide.c src/linalg/matrix_wide.c \
  src/linalg/vector_wide.c src/scheme/iteration_wide.c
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

# Tests

LDADD = $(PRODUCT_LINK) $(CMOCKA_LIBS)
check_PROGRAMS =
USER_TESTS =
TESTS = $(check_PROGRAMS) $(USER_TESTS)
TEST_EXTENSIONS = .py
TAP_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh
LOG_DRIVER = $(TAP_DRIVER)
PY_LOG_DRIVER = $(TAP_DRIVER)
PY_LOG_COMPILER = $(PYTHON) -B -m pytest -p no:cacheprovider -qq --no-summary -o console_output_style=none
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=TAP SWEEP='$(abs_builddir)/sweep' \
  SOURCE_FOLDER='$(abs_srcdir)' CC='$(CC)' SWEEP_TAP=1;

if !HAVE_TEST_TOOLS
BUILT_TEST_TOOLS = missing-test-tools
missing-test-tools:
	@echo 'The tests need: apt-get install libcmocka-dev python3-pytest python3-h5py' \
	  'python3-meshio. Then run ./configure again.' >&2; exit 1
endif
check_DATA = $(BUILT_TEST_TOOLS)

EXTRA_DIST = $(USER_TESTS) tests/check.h tests/conftest.py
CLEANFILES =

include parts/core.mk
include parts/reader.mk
include parts/schemes.mk
include parts/verdicts.mk
include parts/runner.mk
include parts/figures.mk
include parts/meshes.mk
