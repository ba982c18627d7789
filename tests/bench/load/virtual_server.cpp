#include "tests/bench/load/virtual_server.hpp"

#include "base/os/clocks.hpp"

namespace hantei::bench {
namespace {

constexpr std::uint64_t unix_s = 1'700'000'000;

Load::Server make_server() {
    Random random(1);
    return {Address::loopback(Family::v4, 0xFFFF), random_key(random), unix_s};
}

std::unique_ptr<Shard> make_shard(const Workload& workload, const Load::Server& server) {
    const auto peers = static_cast<std::uint32_t>(workload.peers());
    const ShardSettings settings{{.keys = {server.key},
                                  .public_addresses = {server.address},
                                  .start_unix_s = unix_s - 1,
                                  .max_sessions = peers,
                                  .max_pending = peers,
                                  .max_used_tokens = peers},
                                 static_cast<std::uint32_t>(workload.matches)};
    return *Shard::create(settings, {workload.script.game()}, Random(2));
}

}  // namespace

void VirtualServer::Queue::push(Bytes datagram, Instant now) {
    bytes.insert(bytes.end(), datagram.begin(), datagram.end());
    heads.emplace_back(datagram.size(), now);
}

void VirtualServer::Queue::drain(Take take) {
    Bytes rest = bytes;
    for (const auto& [size, arrival] : heads) {
        take(rest.first(size), arrival);
        rest = rest.subspan(size);
    }
    bytes.clear();
    heads.clear();
}

VirtualServer::VirtualServer(const Workload& workload)
    : server_(make_server()),
      now_(std::chrono::hours(1)),
      shard_(make_shard(workload, server_)),
      inboxes_(workload.peers()),
      load_(workload, server_, *this, now_) {}

Nanos VirtualServer::run(Nanos span) {
    for (const Instant end = now_ + span; load_.next_due() < end;) {
        now_ = load_.next_due();
        load_.step(now_);
    }
    return std::exchange(spent_, {});
}

Transcript VirtualServer::transcribe(Nanos span) {
    transcript_ = {inboxes_.size()};
    transcribed_from_ = now_;
    run(span);
    return std::exchange(transcript_, std::nullopt).value();
}

void VirtualServer::send(std::size_t /*peer*/, Bytes datagram) {
    sent_.push(datagram, now_);
}

/// A peer's port is its index.
Instant VirtualServer::flush(std::size_t peer, bool has_attack) {
    if (sent_.heads.empty()) return now_;
    const auto answer = [this](const Address& to, Bytes datagram) {
        inboxes_[to.port()].push(datagram, now_);
        if (!transcript_) return;
        transcript_->answers.push_back({to.port(), static_cast<std::uint16_t>(datagram.size())});
        ++transcript_->exchanges.back().end_answer;
    };
    const Instant start = steady_now();
    sent_.drain([&](Bytes datagram, Instant /*arrival*/) {
        const auto port = static_cast<std::uint16_t>(peer);
        if (transcript_) {
            const auto answers = static_cast<std::uint32_t>(transcript_->answers.size());
            transcript_->exchanges.push_back({now_ - transcribed_from_, port,
                                              static_cast<std::uint16_t>(datagram.size()), false, false,
                                              answers, answers});
        }
        shard_->receive(Address::loopback(Family::v4, port), datagram, now_, unix_s, answer);
    });
    shard_->update(now_, unix_s, answer);
    spent_ += steady_now() - start;
    if (transcript_) {
        transcript_->exchanges.back().ends_frame = true;
        transcript_->exchanges.back().has_attack = has_attack;
    }
    return now_;
}

void VirtualServer::receive(std::size_t peer, Take take) {
    inboxes_[peer].drain(take);
}

}  // namespace hantei::bench
