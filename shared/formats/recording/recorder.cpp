#include "shared/formats/recording/recorder.hpp"

namespace hantei {

Recorder::Recorder(const Opening& opening, Bytes game_file, ChunkSink sink) : sink_(std::move(sink)) {
    // The second half keeps an input's verdicts in its chunk, unless there are thousands.
    entries_.reserve(2 * chunk_bytes);
    emit(ChunkKind::opening, encode_opening(opening));
    emit(ChunkKind::game, game_file);
}

Recorder::~Recorder() {
    flush();
    emit(ChunkKind::end, {});
}

void Recorder::flush_if_due(Instant now) {
    if (now - began_at_ >= max_age) flush();
}

void Recorder::add(const Entry& entry) {
    if (const auto* verdict = std::get_if<Verdict>(&entry.body)) return on_verdict(*verdict);
    std::visit([&](const auto& input) { add_input(entry.at, input); }, entry.body);
}

void Recorder::on_verdict(const Verdict& verdict) {
    if (entries_.size() + max_entry_bytes > entries_.capacity()) flush();
    append_entry(entries_, Instant{}, verdict);
}

void Recorder::flush() {
    if (entries_.empty()) return;
    emit(ChunkKind::entries, entries_);
    entries_.clear();
}

void Recorder::emit(ChunkKind kind, Bytes payload) {
    sink_({kind, next_sequence_++, payload});
}

}  // namespace hantei
