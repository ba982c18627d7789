#pragma once

#include <functional>

#include "protocol/recording/chunk.hpp"
#include "shared/formats/recording/entry.hpp"
#include "shared/match/observer.hpp"

namespace hantei {

/// Takes one recording's chunks in order, from its opening to its end mark. A payload is valid only during
/// the call. A sink that cannot keep a chunk of entries may drop it: the numbering marks the gap.
using ChunkSink = std::function<void(const Chunk&)>;

/// Writes all that a match consumes and rules into chunks. It has no I/O, and allocates only when it is made.
class Recorder final : public MatchObserver {
public:
    /// A chunk is handed over once it is this large, or its first entry this old.
    static constexpr std::size_t chunk_bytes = 128 << 10;
    static constexpr Millis max_age{500};

    /// Gives the sink the opening and the baked game at once.
    Recorder(const Opening& opening, Bytes game_file, ChunkSink sink);
    /// Gives it the last entries and the end mark.
    ~Recorder() override;
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    /// Call it regularly, so that a match that falls silent still gets its last entries out.
    void flush_if_due(Instant now);
    /// Adds an entry as it stands, for an excerpt.
    void add(const Entry& entry);

    void on_samples(Instant at, const Samples& samples) override { add_input(at, samples); }
    void on_props(Instant at, const PropChanges& changes) override { add_input(at, changes); }
    void on_command(Instant at, const MatchCommand& command) override { add_input(at, command); }
    void on_wait(Instant at) override { add_input(at, Wait{}); }
    void on_verdict(const Verdict& verdict) override;

private:
    template <typename Input>
    void add_input(Instant at, const Input& input) {
        if (entries_.size() >= chunk_bytes) flush();
        flush_if_due(at);
        if (entries_.empty()) began_at_ = at;
        append_entry(entries_, at, input);
    }
    void flush();
    void emit(ChunkKind kind, Bytes payload);

    ChunkSink sink_;
    std::vector<std::uint8_t> entries_;
    Instant began_at_;
    std::uint32_t next_sequence_ = 0;
};

}  // namespace hantei
