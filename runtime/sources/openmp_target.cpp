#include "runtime/sources/openmp_target.h"

#include "runtime/hooks/library_calls.h"
#include "runtime/sources/labels.h"

namespace tickwood::runtime {
namespace {

void onTransfer(ompt_scope_endpoint_t endpoint, ompt_data_t * /*task*/, ompt_data_t * /*target*/,
                ompt_id_t * /*operation*/, ompt_target_data_op_t type, void * /*source*/,
                int /*sourceDevice*/, void * /*destination*/, int /*destinationDevice*/,
                std::size_t bytes, const void * /*code*/) {
  const bool isToDevice = type == ompt_target_data_transfer_to_device ||
                          type == ompt_target_data_transfer_to_device_async;
  if (!isToDevice && type != ompt_target_data_transfer_from_device &&
      type != ompt_target_data_transfer_from_device_async)
    return;
  const auto key = reinterpret_cast<labels::Key>(onTransfer);
  if (endpoint != ompt_scope_end) {
    labels::begin(key, FunctionKind::Region, isToDevice ? "copy to device" : "copy from device");
    tickwood_count(Counter::CopiedBytes, bytes);
  }
  if (endpoint != ompt_scope_begin)
    labels::end(key);
}

} // namespace

void watchOpenMpTargets(ompt_set_callback_t on) {
  on(ompt_callback_target_data_op_emi, reinterpret_cast<ompt_callback_t>(onTransfer));
}

} // namespace tickwood::runtime
