// Forced into each C or C++ file of an XRay build. XRay's flight recorder keeps events in a ring in
// memory and is ten times as fast as its basic mode, but only a call from the program starts it.

#pragma once

int selectXrayMode(const char *mode) __asm__("__xray_log_select_mode");
int startXrayMode(const char *mode, const char *options) __asm__("__xray_log_init_mode");
int patchXraySleds(void) __asm__("__xray_patch");

__attribute__((weak)) int xrayStarted;

__attribute__((constructor, xray_never_instrument)) static void startXray(void) {
  if (xrayStarted++)
    return;
  selectXrayMode("xray-fdr");
  startXrayMode("xray-fdr", "no_file_flush=true");
  patchXraySleds();
}
