# Sources and tests: figures
libsweep_a_SOURCES += src/study/presentation.c src/study/presentation.h src/report/axis.c \
  src/report/axis.h src/report/chart.h src/report/chart_ladders.c src/report/chart_meshes.c \
  src/report/chart_samples.c src/report/chart_tables.c src/report/csv.c src/report/csv.h \
  src/report/escape.c src/report/escape.h src/report/figures.c src/report/figures.h \
  src/report/gnuplot.c src/report/gnuplot.h src/report/html.c src/report/html.h \
  src/report/layout.c src/report/layout.h src/report/pen.c src/report/pen.h src/report/report.c \
  src/report/report.h src/report/script.c src/report/script.h src/report/series.c \
  src/report/series.h src/report/sheet.c src/report/sheet.h src/report/sheet_writers.c \
  src/report/summary.c src/report/surface.c src/report/surface.h
# For base64, which holds an animation in the web page.
PRODUCT_LINK += -lresolv
check_PROGRAMS += tests/report/chart_test tests/report/escape_test
USER_TESTS += tests/figures_test.py
EXTRA_DIST += configs/beam_blowup.ini configs/beam_damping.ini configs/beam_energy.ini \
  configs/beam_meshes.ini docs/figures.md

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
