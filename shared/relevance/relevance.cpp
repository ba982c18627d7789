#include "shared/relevance/relevance.hpp"

namespace hantei {

Viewer::Viewer(const Game&) {}
void Viewer::clear() {}
void Relevance::reserve() {
    overrides_.reserve(64);
}
bool Relevance::can_hide() const {
    return game_.rules.snapshots.relevance != RelevanceRule::everyone;
}
bool Relevance::set(const RelevanceOverride&) {
    return true;
}
void Relevance::forget_overrides(PlayerId) {}
void Relevance::begin_snapshot(const History& history, Tick tick) {
    history_ = &history;
    tick_ = tick;
}
void Relevance::decide(Viewer&, const Join&, Nanos, RingSet relevant) {
    relevant.fill(true);
}
float Relevance::rank(const Viewer&, const Join&, std::size_t ring) const {
    return static_cast<float>(ring);
}
bool Relevance::note_attacker(Viewer&, PlayerId, EntityId) {
    return true;
}
bool Relevance::is_relevant(const Viewer&, const Vec3&) const {
    return true;
}

}  // namespace hantei
