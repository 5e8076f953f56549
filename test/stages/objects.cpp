// Objects are counted once each, by type and stage, however many constructors take part.
// DEFINE: %{check} = %check-program %s --filter "stage Build = build;objects Mesh;objects Handle = openHandle closeHandle"
// RUN: %{check} --that "objects('Mesh') == dict(created=7, destroyed=6, peak_live=5, bytes=7 * 32)" \
// RUN:   --that "objects('Handle') == dict(created=2, destroyed=1, peak_live=2, bytes=2 * 40)" \
// RUN:   --that "[(o['name'], o['created'], o['destroyed']) for o in report['processes'][0]['objects'] if o['stage'] == 'Build'] == [('Mesh', 4, 3)]"
// CHECK: profile

#include "support.h"

struct Mesh {
  Mesh() : Mesh(1) {}
  explicit Mesh(int depth) : child(depth > 1 ? new Mesh(depth - 1) : nullptr) {}
  Mesh(const Mesh &) {}
  virtual ~Mesh() { delete child; }
  Mesh *child = nullptr;
  double size = 0;
  char flag = 0;
};

struct Refined : Mesh {};

KEEP Mesh *build() {
  const Mesh nested(3);
  return new Mesh;
}

KEEP void *openHandle(bool succeeds) { return succeeds ? calloc(5, 8) : nullptr; }
KEEP void closeHandle(void *handle) { free(handle); }

int main() {
  Refined refined;
  static Mesh *volatile leaked = build();
  for (int i = 0; i < 2; ++i)
    Mesh copy(*leaked);

  void *handle = openHandle(true);
  sink = (long)openHandle(true);
  closeHandle(openHandle(false));
  closeHandle(handle);
}
