libsweep_a_SOURCES += src/fem/degree.c src/fem/degree.h src/fem/group.h src/fem/incidence.c \
  src/fem/incidence.h src/fem/mesh_source.c src/fem/mesh_source.h src/fem/refine.c \
  src/fem/refine.h src/fem/region.c src/fem/region.h
libsweep_a_SOURCES += src/base/printed.c src/base/printed.h src/model/command.c \
  src/model/command.h src/run/command.c src/run/command.h src/run/command_digits.c \
  src/run/command_digits.h src/run/command_line.c src/run/command_line.h \
  src/run/command_process.c src/run/command_process.h src/run/command_table.c \
  src/run/command_table.h
libsweep_a_SOURCES += src/fem/mesh_file.c src/fem/mesh_file.h src/fem/files/clean.c \
  src/fem/files/gmsh.c src/fem/files/listing.c src/fem/files/listing.h src/fem/files/medit.c \
  src/fem/files/obj.c src/fem/files/scanner.c src/fem/files/scanner.h src/fem/files/tetgen.c
libsweep_a_SOURCES += src/analysis/grid_index.c src/analysis/grid_index.h \
  src/analysis/mesh_convergence.c src/analysis/mesh_convergence.h src/report/xdmf.c \
  src/report/xdmf.h
check_PROGRAMS += tests/analysis/grid_index_test tests/fem/refine_test \
  tests/run/command_table_test
EXTRA_DIST += tests/fuzz/command_fuzz.c tests/fuzz/mesh_fuzz.c configs/beam_mesh_convergence.ini \
  configs/learned_rollout.ini configs/own_solver.ini configs/turek_hron.ini \
  configs/meshes/turek_hron.geo configs/meshes/turek_hron.msh configs/solvers/learned.py \
  configs/solvers/newmark.py
EXTRA_DIST += docs/meshes.md docs/own-solver.md
USER_TESTS += tests/mesh_convergence_test.py tests/mesh_files_test.py tests/own_solver_test.py
EXTRA_DIST += tests/fuzz/seeds/command tests/fuzz/seeds/mesh
