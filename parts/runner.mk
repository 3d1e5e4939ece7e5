libsweep_a_SOURCES += src/run/execute.c src/run/history.c src/run/history.h src/run/memory.c \
  src/run/memory.h src/run/progress.c src/run/progress.h src/run/record.h src/run/run.c \
  src/run/run.h src/run/sampler.c src/run/sampler.h src/run/scheduler.c src/run/scheduler.h \
  src/run/stopwatch.h src/run/ticker.c src/run/ticker.h
libsweep_a_SOURCES += src/store/disk.c src/store/disk.h src/store/journal.c src/store/journal.h \
  src/store/journal_entry.c src/store/journal_entry.h src/store/layout.c src/store/layout.h \
  src/store/output.c src/store/output.h src/store/results_file.h src/store/results_read.c \
  src/store/results_write.c src/analysis/compare.c src/analysis/compare.h src/report/junit.c \
  src/report/junit.h
sweep_SOURCES += src/cli/commands.h src/cli/compare.c src/cli/deliver.c src/cli/deliver.h \
  src/cli/main.c src/cli/options.c src/cli/options.h src/cli/origin.c src/cli/origin.h \
  src/cli/plan.c src/cli/report.c src/cli/run.c

# Runs are reused only by the build that made them, which this digest names.
sweep_LDFLAGS = -Wl,--build-id

check_PROGRAMS += tests/run/execute_test tests/run/scheduler_test tests/store/journal_test \
  tests/store/results_file_test tests/analysis/compare_test
USER_TESTS += tests/cli_test.py tests/store_test.py
EXTRA_DIST += tests/run/spring.h tests/store/scratch.h tests/fuzz/journal_fuzz.c \
  scripts/crash-test scripts/fuzz scripts/slurm-submit scripts/slurm-test \
  docs/ci.md docs/clusters.md docs/storage.md tests/fixtures/format_1.h5 \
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
