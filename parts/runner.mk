libsweep_a_SOURCES += src/run/execute.c src/run/history.c src/run/history.h src/run/memory.c \
  src/run/memory.h src/run/progress.c src/run/progress.h src/run/record.h src/run/run.c \
  src/run/run.h src/run/sampler.c src/run/sampler.h src/run/scheduler.c src/run/scheduler.h \
  src/run/stopwatch.h src/run/ticker.c src/run/ticker.h
libsweep_a_SOURCES += src/store/disk.c src/store/disk.h src/store/journal.c src/store/journal.h \
  src/store/journal_entry.c src/store/journal_entry.h src/store/layout.c src/store/layout.h \
  src/store/output.c src/store/output.h src/store/results_file.h src/store/results_read.c \
  src/store/results_write.c src/analysis/compare.c src/analysis/compare.h \
  src/report/junit.h
sweep_SOURCES += src/report/junit.c src/cli/commands.h src/cli/compare.c src/cli/deliver.c src/cli/deliver.h \
  src/cli/main.c src/cli/options.c src/cli/options.h src/cli/origin.c src/cli/origin.h \
  src/cli/plan.c src/cli/report.c src/cli/run.c

# Runs are reused only by the build that made them, which this digest names.
sweep_LDFLAGS = -Wl,--build-id
