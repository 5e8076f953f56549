#pragma once

namespace tickwood {

struct SelectedFunction;

/// Tells the runtime the name of each worksharing loop in the text of `function`, just before it
/// starts. The loop of a combined `parallel for` gets none, since its region is its row.
void nameWorksharingLoops(const SelectedFunction &function);

} // namespace tickwood
