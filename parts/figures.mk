# Sources and tests: figures
libsweep_a_SOURCES += src/study/presentation.c src/study/presentation.h src/report/csv.c \
  src/report/csv.h src/report/escape.c src/report/escape.h src/report/report.c \
  src/report/report.h src/report/sheet.c src/report/sheet.h src/report/sheet_writers.c \
  src/report/summary.c
