__attribute__((noinline)) int prefersFast(void) { return 1; }
