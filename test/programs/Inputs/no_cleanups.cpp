// Claims that the callback cannot throw, as C code does.
extern "C" void noCleanups(void (*callback)() noexcept) {
  callback();
  callback();
}
