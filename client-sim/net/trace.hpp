#pragma once

#include <string_view>
#include <vector>

#include "base/core/instant.hpp"
#include "base/core/result.hpp"

namespace hantei::sim {

/// Round trips measured on a real network, replayed in a loop.
class Trace {
public:
    /// Reads a table whose first column is when a probe was sent and whose third is its round trip, both in
    /// milliseconds. A header may put the round trip elsewhere by naming it `delay` or `rtt`. An error gives
    /// the line; the caller adds the file's name.
    [[nodiscard]] static Result<Trace> parse(std::string_view text);

    [[nodiscard]] Nanos length() const { return length_; }
    /// That of the last probe sent at or before `time`, which must not be negative.
    [[nodiscard]] Nanos round_trip_at(Nanos time) const;

private:
    struct Probe {
        Nanos sent, round_trip;
    };

    Trace() = default;

    std::vector<Probe> probes_;
    Nanos length_{};
};

}  // namespace hantei::sim
