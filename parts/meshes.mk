libsweep_a_SOURCES += src/fem/degree.c src/fem/degree.h src/fem/group.h src/fem/incidence.c \
  src/fem/incidence.h src/fem/mesh_source.c src/fem/mesh_source.h src/fem/refine.c \
  src/fem/refine.h src/fem/region.c src/fem/region.h
