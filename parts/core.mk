libsweep_a_SOURCES += src/base/arena.c src/base/error.c src/base/file.c src/base/hash.c \
  src/base/key.c src/base/process.c src/base/selection.c src/base/table.c src/base/team.c \
  src/base/text.c src/fem/box.c src/linalg/matrix.c src/linalg/pattern.c
check_PROGRAMS += tests/base/text_test
