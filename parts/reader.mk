# Sources and tests: reader
libsweep_a_SOURCES += src/base/expression.c src/base/expression.h src/base/expression_parse.c \
  src/base/expression_terms.h src/base/typography.c src/base/typography.h \
  src/study/builder.h src/study/constants.c src/study/constants.h src/study/ini.c src/study/ini.h \
  src/study/keys.c src/study/keys.h src/study/ladder.c src/study/numbers.c src/study/numbers.h \
  src/study/outline.c src/study/outline.h src/study/override.c src/study/problem.c \
  src/study/section.c src/study/section.h src/study/study.c src/study/study.h src/study/clock.h \
  src/study/sweep.c src/study/swept_keys.c src/study/value.c
libsweep_a_SOURCES += src/base/expression_graph.c src/base/expression_graph.h \
  src/base/expression_tape.c src/base/expression_tape.h src/model/formula.c src/model/formula.h \
  src/model/motion_check.c src/model/motion_check.h
sweep_SOURCES += src/cli/init.c src/cli/init.h src/cli/list.c src/cli/list.h src/cli/reference.c \
  src/cli/reference.h
check_PROGRAMS += tests/base/expression_test tests/study/study_test
USER_TESTS += tests/formula_test.py tests/study_file_test.py
EXTRA_DIST += tests/inputs tests/fuzz/expression_fuzz.c tests/fuzz/study_fuzz.c \
  configs/forced_oscillator.ini configs/fpu_chain.ini configs/henon_heiles.ini \
  docs/formulas.md docs/keys.md docs/study-file.md

# The program prints its own references.
man1_MANS = sweep.1
CLEANFILES += sweep.1
sweep.1: sweep$(EXEEXT)
	$(AM_V_GEN)./sweep$(EXEEXT) list man >$@.new && mv $@.new $@

.PHONY: key-reference
key-reference: sweep$(EXEEXT)
	./sweep$(EXEEXT) list markdown >$(srcdir)/docs/keys.md
