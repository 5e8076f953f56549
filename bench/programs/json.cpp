// Builds a document, then prints, parses and queries it.

#include <nlohmann/json.hpp>

#include <cstdio>
#include <string>

namespace {

using Json = nlohmann::json;

Json makeOrders(int count) {
  Json orders = Json::array();
  for (int id = 0; id < count; ++id)
    orders.push_back({{"id", id},
                      {"customer", "customer \"" + std::to_string(id % 997) + "\" of Zürich"},
                      {"paid", id % 3 == 0},
                      {"prices", {id * 0.37, id / 7.0, 19.99}},
                      {"address", {{"street", "Long Lane"}, {"number", id % 200}}}});
  return orders;
}

double revenue(const Json &orders) {
  double sum = 0;
  for (const Json &order : orders)
    if (order.at("paid").get<bool>())
      for (const Json &price : order.at("prices"))
        sum += price.get<double>();
  return sum;
}

} // namespace

int main() {
  double sum = 0;
  for (int round = 0; round < 30; ++round)
    sum += revenue(Json::parse(makeOrders(5000).dump(round % 3)));
  std::printf("%.2f\n", sum);
}
