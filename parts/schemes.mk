# Sources and tests: schemes
libsweep_a_SOURCES += src/scheme/adaptive.c src/scheme/average_field.c src/scheme/bdf.c \
  src/scheme/catalogue.c src/scheme/conditions.c src/scheme/conditions.h src/scheme/coupled.c \
  src/scheme/coupled.h src/scheme/family.h src/scheme/implicit.c src/scheme/implicit.h \
  src/scheme/lie_group.c src/scheme/linearly_implicit.c src/scheme/motion.c src/scheme/motion.h \
  src/scheme/newmark.c src/scheme/properties.c src/scheme/properties.h src/scheme/root.c \
  src/scheme/root.h src/scheme/runge_kutta.c src/scheme/scheme.c src/scheme/scheme.h \
  src/scheme/spectrum.c src/scheme/spectrum.h src/scheme/splitting.c src/scheme/stepper.c \
  src/scheme/stepper.h src/model/kepler.c src/model/model.c src/model/model.h src/model/nbody.c \
  src/model/oscillator.c src/model/particle.c src/model/pendulum.c src/model/rigid_body.c \
  src/model/small.c src/model/small.h src/linalg/triple.h src/study/user_scheme.c \
  src/study/user_scheme.h
check_PROGRAMS += tests/scheme/catalogue_test tests/scheme/known_values_test \
  tests/scheme/solid_schemes_test tests/scheme/spectrum_test tests/scheme/conditions_test \
  tests/model/small_test
EXTRA_DIST += tests/scheme/stepping.h
