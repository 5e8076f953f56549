// Replays what CUPTI recorded of Inputs/gpu.cu on an H200, whose events measured 0.350307 s for solve.
// Each line of Inputs/gpu.activity has the fields of a DeviceActivity, with the name last.
//
// RUN: %fresh
// RUN: tickwood cc clang++ -std=c++20 -O1 -I %source-root %s
// RUN: env TICKWOOD_TRACE=1 ./a.out < %S/Inputs/gpu.activity
// RUN: %paths --that "abs(f('solve')['gpu_time'] / 0.350307 - 1) < 0.001" \
// RUN:   --that "f('copy to device [GPU]')['copied_bytes'] == 1 << 24" | FileCheck %s --match-full-lines
// RUN: tickwood report | FileCheck %s --check-prefix=SUMMARY --implicit-check-not=missing
// RUN: tickwood trace --format text | FileCheck %s --check-prefix=TIMELINE
// RUN: (./a.out killed || true) 2>&1 | grep 'did not end normally'

// CHECK:      profile
// CHECK-NEXT: main 1
// CHECK-NEXT: main/copy from device [GPU] 1
// CHECK-NEXT: main/copy to device [GPU] 1
// CHECK-NEXT: main/relax [GPU] 1
// CHECK-NEXT: main/replay 1
// CHECK-NEXT: main/replay/scale{{.*}} [GPU] 6
// CHECK-NEXT: main/solve 1
// CHECK-NEXT: main/solve/relax [GPU] 4
// CHECK-NEXT: end

// SUMMARY:      GPU time % calls copied kernel or copy
// SUMMARY-NEXT: 350 ms 98.9 4 relax, in solve
// SUMMARY-NEXT: 2.90 ms 0.8 1 16.0 MiB copy to device, in main
// SUMMARY:      dropped by CUPTI: 2.

// TIMELINE-DAG: GPU 0, stream 7{{.*}}relax [GPU]
// TIMELINE-DAG: GPU 0, stream 13{{.*}}scale

#include "runtime/sources/device_link.h"

#include <csignal>
#include <deque>
#include <iostream>
#include <string>
#include <vector>

#include <unistd.h>

using namespace tickwood::runtime;

[[gnu::noinline]] void solve() {
  for (int launch = 3; launch <= 6; ++launch)
    tickwood_device_launch(launch);
}

// The first two launches are captured in a graph, which the others run.
[[gnu::noinline]] void replay() {
  for (int launch = 7; launch <= 11; ++launch)
    tickwood_device_launch(launch);
}

int main(int argc, char **) {
  tickwood_device_launch(1);
  tickwood_device_launch(2);
  solve();
  replay();
  tickwood_device_launch(12);
  if (argc > 1)
    raise(SIGTERM);
  usleep(400'000);

  std::deque<std::string> names;
  std::vector<DeviceActivity> activities;
  for (DeviceActivity next{}; std::cin >> next.launch >> next.device >> next.queue >> next.start >>
                              next.end >> next.bytes >> std::ws;) {
    std::getline(std::cin, names.emplace_back());
    next.name = names.back().c_str();
    activities.push_back(next);
  }
  tickwood_device_report(activities.data(), activities.size(), activities.back().end, 2);
}
