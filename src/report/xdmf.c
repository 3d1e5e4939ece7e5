/* Each file is a temporal collection that holds its own numbers, so that it can be moved alone. The
   first frame has the mesh, and the others include it from there. */
#include "report/xdmf.h"

#include "base/file.h"
#include "base/results.h"
#include "base/text.h"
#include "fem/mesh.h"
#include "report/spread.h"

#include <string.h>

/* Points and vectors have three components, as ParaView's filters want them. */
static void write_vectors(FILE *file, const double *values, size_t count, size_t dimension,
                          int digits) {
  fprintf(file,
          "<DataItem Format=\"XML\" DataType=\"Float\" Precision=\"8\" Dimensions=\"%zu 3\">\n",
          count);
  for (const double *vector = values; vector < values + count * dimension; vector += dimension) {
    fprintf(file, "%.*g %.*g %.*g\n", digits, vector[0], digits, vector[1], digits,
            dimension == 3 ? vector[2] : 0);
  }
  fputs("</DataItem>", file);
}

static void write_mesh(FILE *file, const Table *meshes, size_t row, size_t dimension) {
  static const char *const TOPOLOGIES[2][2] = {{"Triangle", "Triangle_6"},
                                               {"Tetrahedron", "Tetrahedron_10"}};
  const Array points = table_array(meshes, "points", row);
  const Array nodes = table_array(meshes, "connectivity", row);
  const size_t degree = table_number(meshes, "degree", row) == 2 ? 2 : 1;
  const size_t width = simplex_node_count(dimension, degree);
  fputs("<Geometry GeometryType=\"XYZ\">", file);
  write_vectors(file, points.values, points.count / dimension, dimension, 17);
  fprintf(file,
          "</Geometry>\n<Topology TopologyType=\"%s\" NumberOfElements=\"%zu\">"
          "<DataItem Format=\"XML\" DataType=\"Int\" Precision=\"4\" Dimensions=\"%zu %zu\">\n",
          TOPOLOGIES[dimension - 2][degree - 1], nodes.count / width, nodes.count / width, width);
  for (size_t i = 0; i < nodes.count; i++) {
    fprintf(file, "%.0f%c", nodes.values[i], (i + 1) % width ? ' ' : '\n');
  }
  fputs("</DataItem></Topology>\n", file);
}

static void write_motion(FILE *file, const Table *meshes, size_t mesh, Array times, Array states,
                         size_t most_frames) {
  const size_t dimension = table_number(meshes, "dimension", mesh) == 3 ? 3 : 2;
  const size_t size = states.count / times.count;
  fputs("<?xml version=\"1.0\"?>\n"
        "<Xdmf Version=\"3.0\" xmlns:xi=\"http://www.w3.org/2001/XInclude\"><Domain>\n"
        "<Grid Name=\"motion\" GridType=\"Collection\" CollectionType=\"Temporal\">\n",
        file);
  const size_t frame_count = times.count <= most_frames ? times.count : most_frames + 1;
  for (size_t i = 0; i < frame_count; i++) {
    const size_t frame = spread_evenly(i, frame_count, times.count);
    fputs("<Grid Name=\"solid\" GridType=\"Uniform\">\n", file);
    if (frame == 0) {
      write_mesh(file, meshes, mesh, dimension);
    } else {
      fputs("<xi:include xpointer=\"xpointer(/Xdmf/Domain/Grid/Grid[1]/*[self::Topology or "
            "self::Geometry])\"/>\n",
            file);
    }
    fprintf(file,
            "<Time Value=\"%s\"/>\n"
            "<Attribute Name=\"displacement\" AttributeType=\"Vector\" Center=\"Node\">",
            text_of_number(times.values[frame]).text);
    write_vectors(file, states.values + frame * size, size / dimension, dimension, 9);
    fputs("</Attribute>\n</Grid>\n", file);
  }
  fputs("</Grid>\n</Domain></Xdmf>\n", file);
}

static bool export_run(const Table *runs, size_t run, const Table *meshes, size_t most_frames,
                       const char *folder, Error *error) {
  const double mesh = table_number(runs, "mesh_row", run);
  const Array times = table_array(runs, "state_time", run);
  if (!results_is_own_run(runs, run) || times.count == 0 ||
      !(mesh >= 0 && mesh < (double)meshes->row_count)) {
    return true;
  }
  const char *const scheme = table_text(runs, "scheme", run);
  const size_t plain = strspn(scheme, "abcdefghijklmnopqrstuvwxyz0123456789_");
  char name[80];
  snprintf(name, sizeof name, "motion-%zu-%.*s.xdmf", run, plain < 40 ? (int)plain : 40, scheme);
  FILE *const file = file_create(folder, name, error);
  if (!file) {
    return false;
  }
  write_motion(file, meshes, (size_t)mesh, times, table_array(runs, "state_position", run),
               most_frames);
  return file_finish(file, name, error);
}

bool xdmf_write(const Results *results, size_t most_frames, const char *folder, Error *error) {
  const Table *const runs = results_find(results, "runs");
  const Table *const meshes = results_find(results, "meshes");
  for (size_t run = 0; runs && meshes && run < runs->row_count; run++) {
    if (!export_run(runs, run, meshes, most_frames, folder, error)) {
      return false;
    }
  }
  return true;
}
