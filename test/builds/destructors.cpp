// The destructor that deletes calls the one that destroys, and they count as one.
// RUN: %check-program %s --filter "always Shape::*"

struct Shape {
  virtual ~Shape() {}
};

int main() {
  Shape *volatile shape = new Shape;
  delete shape;
}

// CHECK:      profile
// CHECK:      main/Shape::~Shape 1
// CHECK-NEXT: end
