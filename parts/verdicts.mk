libsweep_a_SOURCES += src/analysis/distance.c src/analysis/distance.h src/analysis/energy.c \
  src/analysis/energy.h src/analysis/error_bar.c src/analysis/error_bar.h src/analysis/finding.c \
  src/analysis/finding.h src/analysis/gate.c src/analysis/gate.h src/analysis/gate_check.c \
  src/analysis/order.c src/analysis/order.h src/analysis/round_off.h src/analysis/row.c \
  src/analysis/row.h src/analysis/target.c src/analysis/target.h src/analysis/window.c \
  src/analysis/window.h src/plan/automatic.c src/plan/automatic.h src/plan/note.c src/plan/note.h \
  src/plan/plan.c src/plan/plan.h src/plan/reference.c src/plan/reference.h \
  src/plan/reference_scheme.c src/plan/reference_scheme.h src/plan/rows.c src/plan/rows.h \
  src/plan/run_table.c src/plan/run_table.h src/plan/stability.c src/plan/stability.h \
  src/plan/states.c src/plan/states.h src/plan/survey.c src/plan/survey.h src/plan/tables.c \
  src/plan/tables.h src/plan/trial.c src/plan/trial.h src/study/expectation.c \
  src/study/expectation.h
check_PROGRAMS += tests/analysis/synthetic_test
EXTRA_DIST += docs/results.md
