#pragma once

#include "tools/assets/fit/measure.hpp"
#include "tools/assets/fit/mismatch.hpp"

namespace hantei {

/// What the rig and the model are, and a table of the figures, on standard output.
void print_report(const std::string& path, const RigMatch& match, const FitReport& report);

[[nodiscard]] std::string report_json(const RigMatch& match, const FitReport& report);

}  // namespace hantei
