#pragma once

#include "shared/wire/messages.hpp"

namespace hantei {

/// A client's reports of inexact predictions that the match has not acknowledged.
class PendingReports {
public:
    /// After a long outage there is no room, and the report is lost.
    void add(const InexactReport& report) { reports_.push_back(report); }
    /// Puts the oldest into the packet.
    void offer(ClientPacket& packet) const {
        packet.reports.assign(reports_.data(), reports_.size());
        packet.first_report = first_;
    }
    /// Forgets those below this number.
    void acknowledge(std::uint64_t next) {
        for (; first_ < next && !reports_.empty(); ++first_) {
            reports_.erase(reports_.begin());
        }
    }

private:
    FixedVector<InexactReport, 64> reports_;
    /// The number of the oldest. Each channel counts from 0.
    std::uint32_t first_ = 0;
};

}  // namespace hantei
