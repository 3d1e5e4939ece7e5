# Sources and tests: reader
libsweep_a_SOURCES += src/base/expression.c src/base/expression.h src/base/expression_parse.c \
  src/base/expression_terms.h src/base/typography.c src/base/typography.h \
  src/study/builder.h src/study/constants.c src/study/constants.h src/study/ini.c src/study/ini.h \
  src/study/keys.c src/study/keys.h src/study/ladder.c src/study/numbers.c src/study/numbers.h \
  src/study/outline.c src/study/outline.h src/study/override.c src/study/problem.c \
  src/study/section.c src/study/section.h src/study/study.c src/study/study.h src/study/clock.h \
  src/study/sweep.c src/study/value.c
libsweep_a_SOURCES += src/base/expression_graph.c src/base/expression_graph.h \
  src/base/expression_tape.c src/base/expression_tape.h src/model/formula.c src/model/formula.h \
  src/model/motion_check.c src/model/motion_check.h
sweep_SOURCES += src/cli/init.c src/cli/init.h src/cli/list.c src/cli/list.h src/cli/reference.c \
  src/cli/reference.h
