libsweep_a_SOURCES += src/run/execute.c src/run/history.c src/run/history.h src/run/memory.c \
  src/run/memory.h src/run/progress.c src/run/progress.h src/run/record.h src/run/run.c \
  src/run/run.h src/run/sampler.c src/run/sampler.h src/run/scheduler.c src/run/scheduler.h \
  src/run/stopwatch.h src/run/ticker.c src/run/ticker.h
