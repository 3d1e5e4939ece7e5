# a*b+c is fused only in the vector kernels, and -ffast-math is never used: a blow-up must stay
# visible as NaN.
LANGUAGE_FLAGS = -std=c11 -fno-math-errno $(OPENMP_CFLAGS)
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wvla -Wformat=2 \
  -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wundef $(WERROR)

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/tests \
  $(GSL_CFLAGS) $(HDF5_CFLAGS) $(XXHASH_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = $(LANGUAGE_FLAGS) -ffp-contract=off
# The kernels and the rest call each other, so the rest is searched again after them. libresolv has
# the base64 that puts an animation into the web page.
PRODUCT_LINK = $(noinst_LIBRARIES) libsweep.a $(GSL_LIBS) $(HDF5_LIBS) $(XXHASH_LIBS) -lresolv

# The program

bin_PROGRAMS = sweep
sweep_SOURCES = src/cli/commands.h src/cli/compare.c src/cli/deliver.c src/cli/deliver.h \
  src/cli/init.c src/cli/list.c src/cli/main.c src/cli/options.c src/cli/options.h \
  src/cli/origin.c src/cli/origin.h src/cli/plan.c src/cli/reference.c src/cli/reference.h \
  src/cli/report.c src/cli/run.c
sweep_CFLAGS = $(AM_CFLAGS) $(WARNINGS)
# Runs are reused only by the build that made them, which this digest names.
sweep_LDFLAGS = -Wl,--build-id
sweep_LDADD = $(PRODUCT_LINK)
sweep_DEPENDENCIES = $(noinst_LIBRARIES)

noinst_LIBRARIES = libsweep.a
libsweep_a_CFLAGS = $(AM_CFLAGS) $(WARNINGS)
libsweep_a_SOURCES = src/base/arena.c src/base/arena.h src/base/error.c src/base/error.h \
  src/base/expression.c src/base/expression.h src/base/expression_graph.c \
  src/base/expression_graph.h src/base/expression_parse.c src/base/expression_tape.c \
  src/base/expression_tape.h src/base/expression_terms.h src/base/file.c src/base/file.h \
  src/base/hash.c src/base/hash.h src/base/input_limits.h src/base/key.c src/base/key.h \
  src/base/printed.c src/base/printed.h src/base/process.c src/base/process.h src/base/results.c \
  src/base/results.h src/base/row.c src/base/row.h src/base/selection.c src/base/selection.h \
  src/base/stopwatch.h src/base/table.c src/base/table.h src/base/team.c src/base/team.h \
  src/base/text.c src/base/text.h src/base/typography.c src/base/typography.h
libsweep_a_SOURCES += src/linalg/band.h src/linalg/band_solve.h src/linalg/band_tiles.h \
  src/linalg/band_twisted.h src/linalg/factor.c src/linalg/factor.h src/linalg/instructions.c \
  src/linalg/instructions.h src/linalg/inverse.c src/linalg/inverse.h src/linalg/lanczos.c \
  src/linalg/lanczos.h src/linalg/matrix.c src/linalg/matrix.h src/linalg/matrix_wide.h \
  src/linalg/pass.c src/linalg/pass.h src/linalg/pattern.c src/linalg/pattern.h \
  src/linalg/supernodal.c src/linalg/supernodal.h src/linalg/triple.h src/linalg/vector.c \
  src/linalg/vector.h src/linalg/vector_wide.h src/linalg/wide.h src/linalg/wide_logarithm.h
libsweep_a_SOURCES += src/fem/bounds.h src/fem/box.c src/fem/box.h src/fem/degree.c \
  src/fem/degree.h src/fem/elasticity.c src/fem/elasticity.h src/fem/elasticity_wide.h \
  src/fem/element.c src/fem/element.h src/fem/files/clean.c src/fem/files/gmsh.c \
  src/fem/files/listing.c src/fem/files/listing.h src/fem/files/medit.c src/fem/files/obj.c \
  src/fem/files/scanner.c src/fem/files/scanner.h src/fem/files/tetgen.c src/fem/group.h \
  src/fem/incidence.c src/fem/incidence.h src/fem/integrals.c src/fem/integrals.h \
  src/fem/material.c src/fem/material.h src/fem/material_laws.h src/fem/mesh.h \
  src/fem/mesh_file.c src/fem/mesh_file.h src/fem/mesh_source.c src/fem/mesh_source.h \
  src/fem/numbering.c src/fem/numbering.h src/fem/probe.c src/fem/probe.h src/fem/refine.c \
  src/fem/refine.h src/fem/region.c src/fem/region.h src/fem/stress.h
libsweep_a_SOURCES += src/model/command.c src/model/command.h src/model/formula.c \
  src/model/frequencies.c src/model/frequencies.h src/model/gravitation_wide.h src/model/kepler.c \
  src/model/model.c src/model/model.h src/model/motion_check.c src/model/motion_check.h \
  src/model/nbody.c src/model/oscillator.c src/model/particle.c src/model/pendulum.c \
  src/model/rigid_body.c src/model/small.c src/model/small.h src/model/solid.c src/model/solid.h \
  src/model/solid_state.c
libsweep_a_SOURCES += src/scheme/adaptive.c src/scheme/average_field.c src/scheme/bdf.c \
  src/scheme/catalogue.c src/scheme/conditions.c src/scheme/conditions.h src/scheme/coupled.c \
  src/scheme/coupled.h src/scheme/descent.c src/scheme/descent.h src/scheme/family.h \
  src/scheme/implicit.c src/scheme/implicit.h src/scheme/iteration_wide.h src/scheme/lie_group.c \
  src/scheme/linearly_implicit.c src/scheme/mixing.c src/scheme/mixing.h src/scheme/motion.c \
  src/scheme/motion.h src/scheme/newmark.c src/scheme/preconditioner.c \
  src/scheme/preconditioner.h src/scheme/predictor.c src/scheme/predictor.h \
  src/scheme/properties.c src/scheme/properties.h src/scheme/renewal.h src/scheme/root.c \
  src/scheme/root.h src/scheme/runge_kutta.c src/scheme/scheme.c src/scheme/scheme.h \
  src/scheme/solver.c src/scheme/solver.h src/scheme/spectrum.c src/scheme/spectrum.h \
  src/scheme/splitting.c src/scheme/stage.c src/scheme/stage.h src/scheme/stepper.c \
  src/scheme/stepper.h
libsweep_a_SOURCES += src/study/builder.h src/study/clock.h src/study/constants.c \
  src/study/constants.h src/study/expectation.c src/study/expectation.h src/study/ini.c \
  src/study/ini.h src/study/keys.c src/study/keys.h src/study/ladder.c src/study/names.c \
  src/study/names.h src/study/numbers.c src/study/numbers.h src/study/outline.c \
  src/study/outline.h src/study/override.c src/study/presentation.h \
  src/study/presentation_sections.c src/study/presentation_sections.h src/study/problem.c \
  src/study/section.c src/study/section.h src/study/study.c src/study/study.h src/study/sweep.c \
  src/study/swept_keys.c src/study/user_scheme.c src/study/user_scheme.h src/study/value.c
libsweep_a_SOURCES += src/run/command.c src/run/command.h src/run/command_digits.c \
  src/run/command_digits.h src/run/command_line.c src/run/command_line.h \
  src/run/command_process.c src/run/command_process.h src/run/command_table.c \
  src/run/command_table.h src/run/execute.c src/run/history.c src/run/history.h src/run/memory.c \
  src/run/memory.h src/run/progress.c src/run/progress.h src/run/record.h src/run/run.c \
  src/run/run.h src/run/sampler.c src/run/sampler.h src/run/scheduler.c src/run/scheduler.h \
  src/run/ticker.c src/run/ticker.h
libsweep_a_SOURCES += src/analysis/closing.c src/analysis/closing.h src/analysis/compare.c \
  src/analysis/compare.h src/analysis/distance.c src/analysis/distance.h src/analysis/energy.c \
  src/analysis/energy.h src/analysis/error_bar.c src/analysis/error_bar.h src/analysis/finding.c \
  src/analysis/finding.h src/analysis/gate.c src/analysis/gate.h src/analysis/gate_check.c \
  src/analysis/grid_index.c src/analysis/grid_index.h src/analysis/mesh_convergence.c \
  src/analysis/mesh_convergence.h src/analysis/order.c src/analysis/order.h \
  src/analysis/round_off.h src/analysis/target.c src/analysis/target.h src/analysis/window.c \
  src/analysis/window.h
libsweep_a_SOURCES += src/plan/automatic.c src/plan/automatic.h src/plan/note.c src/plan/note.h \
  src/plan/output.c src/plan/output.h src/plan/plan.c src/plan/plan.h src/plan/reference.c \
  src/plan/reference.h src/plan/reference_scheme.c src/plan/reference_scheme.h src/plan/rows.c \
  src/plan/rows.h src/plan/run_table.c src/plan/run_table.h src/plan/scheme_tables.c \
  src/plan/scheme_tables.h src/plan/stability.c src/plan/stability.h src/plan/states.c \
  src/plan/states.h src/plan/stillness.c src/plan/stillness.h src/plan/survey.c src/plan/survey.h \
  src/plan/symptom.c src/plan/symptom.h src/plan/tables.c src/plan/tables.h src/plan/trend.c \
  src/plan/trend.h src/plan/trial.c src/plan/trial.h
libsweep_a_SOURCES += src/store/disk.c src/store/disk.h src/store/journal.c src/store/journal.h \
  src/store/journal_entry.c src/store/journal_entry.h src/store/layout.c src/store/layout.h \
  src/store/output.c src/store/output.h src/store/results_file.h src/store/results_read.c \
  src/store/results_write.c
libsweep_a_SOURCES += src/report/axis.c src/report/axis.h src/report/blow_up.h src/report/chart.h \
  src/report/chart_ladders.c src/report/chart_meshes.c src/report/chart_samples.c \
  src/report/chart_tables.c src/report/csv.c src/report/csv.h src/report/curves.c \
  src/report/curves.h src/report/data.c src/report/data.h src/report/escape.c src/report/escape.h \
  src/report/figures.c src/report/figures.h src/report/gnuplot.c src/report/gnuplot.h \
  src/report/guide.c src/report/guide.h src/report/html.c src/report/html.h src/report/junit.c \
  src/report/junit.h src/report/layout.c src/report/layout.h src/report/legend.c \
  src/report/legend.h src/report/numeral.c src/report/numeral.h src/report/occlusion.c \
  src/report/occlusion.h src/report/page.c src/report/page.h src/report/pen.c src/report/pen.h \
  src/report/probe_text.c src/report/probe_text.h src/report/report.c src/report/report.h \
  src/report/script.c src/report/script.h src/report/series.c src/report/series.h \
  src/report/sheet.c src/report/sheet.h src/report/sheet_writers.c src/report/spread.h \
  src/report/summary.c src/report/surface.c src/report/surface.h src/report/xdmf.c \
  src/report/xdmf.h

# The vector kernels, once for each instruction set: see src/linalg/instructions.h.

WIDE_FILES = src/fem/elasticity_wide.c src/linalg/band_double_wide.c \
  src/linalg/band_single_wide.c src/linalg/matrix_wide.c src/linalg/vector_wide.c \
  src/model/gravitation_wide.c src/scheme/iteration_wide.c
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

# The manual and the examples. The program prints its own references.

man1_MANS = sweep.1
CLEANFILES = sweep.1
sweep.1: sweep$(EXEEXT)
	$(AM_V_GEN)./sweep$(EXEEXT) list man >$@.new && mv $@.new $@

.PHONY: manual
manual: sweep$(EXEEXT)
	./sweep$(EXEEXT) list markdown >$(srcdir)/docs/keys.md
	$(PYTHON) $(srcdir)/scripts/scheme_table.py ./sweep$(EXEEXT)

# These folders go whole, so that a new example or page needs no line here.
nobase_dist_doc_DATA = README.md results/order.svg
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
STUDIES = $(basename $(notdir $(wildcard $(srcdir)/configs/*.ini)))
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
check_PROGRAMS = tests/analysis/compare_test tests/analysis/energy_test \
  tests/analysis/error_bar_test tests/analysis/grid_index_test tests/analysis/synthetic_test \
  tests/base/expression_test tests/base/text_test tests/fem/refine_test tests/linalg/factor_test \
  tests/model/small_test tests/model/solid_test tests/plan/traps_test tests/report/chart_test \
  tests/report/escape_test tests/run/command_table_test tests/run/execute_test \
  tests/run/scheduler_test tests/scheme/catalogue_test tests/scheme/conditions_test \
  tests/scheme/known_values_test tests/scheme/solid_schemes_test tests/scheme/spectrum_test \
  tests/store/journal_test tests/store/results_file_test tests/study/study_test
USER_TESTS = tests/catalogue_test.py tests/cli_test.py tests/configs_test.py \
  tests/figures_test.py tests/formula_test.py tests/gate_test.py tests/layers_test.py \
  tests/mesh_convergence_test.py tests/mesh_files_test.py tests/own_scheme_test.py \
  tests/own_solver_test.py tests/solid_test.py tests/store_test.py tests/study_file_test.py \
  tests/verdicts_test.py
TESTS = $(USER_TESTS) $(check_PROGRAMS)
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

EXTRA_DIST += $(USER_TESTS) tests/conftest.py tests/check.h tests/run/spring.h \
  tests/scheme/stepping.h tests/store/scratch.h tests/fixtures tests/fuzz tests/inputs \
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
