#pragma once

/// Calls each of `count` tiny functions in turn, `rounds` times over. `count` is 1, 32 or 1000.
void callInTurn(int count, long rounds);
