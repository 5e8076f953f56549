// The worst kind of program for Tickwood: a tree-walking interpreter, whose many tiny functions
// call each other in every order.

#include <cstdint>
#include <cstdio>
#include <memory>
#include <random>
#include <utility>

namespace {

struct Node {
  virtual ~Node() = default;
  virtual std::uint32_t evaluate(std::uint32_t input) const = 0;
};

using Tree = std::unique_ptr<Node>;

struct Input : Node {
  std::uint32_t evaluate(std::uint32_t input) const override { return input; }
};

template <unsigned Kind> struct Operation : Node {
  Tree left;
  Tree right;

  Operation(Tree first, Tree second) : left(std::move(first)), right(std::move(second)) {}

  std::uint32_t evaluate(std::uint32_t input) const override {
    const std::uint32_t first = left->evaluate(input);
    return (first >> Kind) + (((first & 4) != 0 ? right->evaluate(first) : input) * (2 * Kind + 3));
  }
};

template <unsigned... Kinds>
Tree grow(int depth, std::minstd_rand &random, std::integer_sequence<unsigned, Kinds...> kinds) {
  if (depth == 0)
    return std::make_unique<Input>();
  Tree left = grow(depth - 1, random, kinds);
  Tree right = grow(depth - 1, random, kinds);
  const auto chosen = random() % kinds.size();
  Tree node;
  ((Kinds == chosen ? void(node = std::make_unique<Operation<Kinds>>(std::exchange(left, nullptr),
                                                                     std::exchange(right, nullptr)))
                    : void()),
   ...);
  return node;
}

} // namespace

int main() {
  std::minstd_rand random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): every run must be the same.
  const Tree program = grow(14, random, std::make_integer_sequence<unsigned, 20>());
  std::uint32_t sum = 0;
  for (std::uint32_t input = 0; input < 80000; ++input)
    sum += program->evaluate(input * 2654435761U);
  std::printf("%u\n", sum);
}
