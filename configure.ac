AC_INIT([sweep], [0.2.0])
AC_CONFIG_SRCDIR([src/base/error.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O3 -g}"
AC_PROG_CC
AC_PROG_AWK
AM_PROG_AR
AC_PROG_RANLIB
AC_SUBST([ARFLAGS], [cr])
AC_SUBST([AR_FLAGS], [cr])
AC_CANONICAL_HOST
m4_ifndef([PKG_PROG_PKG_CONFIG],
  [m4_fatal([pkg-config is missing. On Debian or Ubuntu: apt-get install pkg-config])])
PKG_PROG_PKG_CONFIG

# SWEEP_MISSING(what, Debian package)
AC_DEFUN([SWEEP_MISSING],
  [AC_MSG_ERROR([$1 is missing. On Debian or Ubuntu: apt-get install $2])])

AC_OPENMP
AS_CASE([$ac_cv_prog_c_openmp], [unsupported], [SWEEP_MISSING([OpenMP], [libomp-dev])])
AC_SEARCH_LIBS([cos], [m])
AC_SEARCH_LIBS([dlopen], [dl])
PKG_CHECK_MODULES([GSL], [gsl >= 2.7], [], [SWEEP_MISSING([GSL 2.7 or later], [libgsl-dev])])
PKG_CHECK_MODULES([XXHASH], [libxxhash], [], [SWEEP_MISSING([xxHash], [libxxhash-dev])])
PKG_CHECK_MODULES([EXPAT], [expat], [], [SWEEP_MISSING([Expat], [libexpat1-dev])])
PKG_CHECK_MODULES([ZLIB], [zlib], [], [SWEEP_MISSING([zlib], [zlib1g-dev])])
PKG_CHECK_MODULES([ISAL], [libisal], [], [SWEEP_MISSING([ISA-L], [libisal-dev])])
AC_SEARCH_LIBS([Sleef_sind1_u35purec], [sleef], [], [SWEEP_MISSING([SLEEF], [libsleef-dev])])

# `hdf5` comes first, so that PKG_CONFIG_PATH can choose it. On Debian it may be a link to the MPI
# build, with the serial one in the same folder. Some systems have no .pc file at all.
hdf5_package=hdf5
AS_IF([test -f "`$PKG_CONFIG --variable=pcfiledir hdf5 2>/dev/null`/hdf5-serial.pc"],
  [hdf5_package=hdf5-serial])
PKG_CHECK_MODULES([HDF5], [$hdf5_package], [], [: "${HDF5_LIBS:=-lhdf5}"])

# The static library is tried first: the shared one loads some thirty others, which takes about as
# long as a small study.
AC_ARG_ENABLE([static-hdf5], [AS_HELP_STRING([--disable-static-hdf5], [link the shared HDF5 only])])
static_hdf5=`echo "$HDF5_LIBS " | sed 's/-lhdf5\(_serial\)* /-l:libhdf5\1.a -lsz -lz /'`
AS_IF([test "$enable_static_hdf5" = no], [static_hdf5=$HDF5_LIBS])
AC_MSG_CHECKING([whether HDF5 links])
saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS hdf5_links=no
for HDF5_LIBS in "$static_hdf5" "$HDF5_LIBS"; do
  CPPFLAGS="$saved_CPPFLAGS $HDF5_CFLAGS" LIBS="$HDF5_LIBS $saved_LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <hdf5.h>]],
      [[return H5Pset_libver_bounds(H5P_DEFAULT, H5F_LIBVER_V18, H5F_LIBVER_V18);]])],
    [hdf5_links=yes; break])
done
AC_MSG_RESULT([$hdf5_links])
AS_IF([test $hdf5_links = no],
  [SWEEP_MISSING([HDF5 1.10.2 or later (or set HDF5_CFLAGS and HDF5_LIBS)], [libhdf5-dev])])
CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS

# KLU is loaded when it is first needed, so only its header is used here.
AC_CHECK_HEADERS([suitesparse/klu.h], [], [SWEEP_MISSING([KLU], [libsuitesparse-dev])])
AC_CHECK_HEADERS([metis.h], [], [SWEEP_MISSING([METIS], [libmetis-dev])])
AC_SEARCH_LIBS([METIS_NodeND], [metis], [], [SWEEP_MISSING([METIS 5], [libmetis-dev])])

AC_PATH_PROG([GNUPLOT], [gnuplot], [missing: figures need it (apt-get install gnuplot-nox)])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [test_tools=yes], [test_tools=no])
AC_CACHE_CHECK([for a Python with pytest, h5py and meshio], [ac_cv_path_PYTHON],
  [AC_PATH_PROGS_FEATURE_CHECK([PYTHON], [python3],
    [$ac_path_PYTHON -c 'import sys, importlib.util as u
sys.exit(not all(map(u.find_spec, ("pytest", "h5py", "meshio"))))' &&
       ac_cv_path_PYTHON=$ac_path_PYTHON ac_path_PYTHON_found=:],
    [ac_cv_path_PYTHON=no], [$PATH$PATH_SEPARATOR/usr/bin])])
AC_SUBST([PYTHON], [$ac_cv_path_PYTHON])
AS_IF([test "$PYTHON" = no], [test_tools=no])
AM_CONDITIONAL([HAVE_TEST_TOOLS], [test $test_tools = yes])

AS_CASE([$host_cpu], [x86_64], [vector_code="AVX-512, AVX2 or SSE2, chosen at run time"],
  [vector_code="the compiler's default"])
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings in src/ as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_DEFINE_UNQUOTED([SOURCE_FOLDER], ["$srcdir"], [The sources, as seen from the build folder.])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AC_MSG_NOTICE([
  Compiler:     $CC $CFLAGS
  OpenMP:       ${OPENMP_CFLAGS:-built in}
  Vector code:  $vector_code
  HDF5:         $HDF5_LIBS
  gnuplot:      $GNUPLOT
  Test tools:   $test_tools])
