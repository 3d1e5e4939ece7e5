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
