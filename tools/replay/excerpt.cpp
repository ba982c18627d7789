// An excerpt leaves the other attacks out, and holds a `PlayerCheckpoint` wherever they would have mattered.
// It is replayed before it is written, and if the verdict is not the same, the whole start of the match is
// kept.

#include "tools/replay/excerpt.hpp"

#include <deque>

#include "base/os/files.hpp"
#include "protocol/recording/writer.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "shared/formats/recording/recorder.hpp"
#include "shared/wire/prop_batch.hpp"
#include "tools/replay/replay.hpp"

namespace hantei {
namespace {

constexpr Millis aftermath{500};

/// Finds the first attack that matches, and is done once its aftermath has passed.
class Finder : public ReplayListener {
public:
    explicit Finder(const Selector& selector) : selector_(selector) {}

    bool wants_analysis(const AttackRecord& record) override {
        if (index_ == 0 && selector_.matches(record)) {
            index_ = record.index;
            id_ = record.id;
        }
        return false;
    }
    void before_input(const Entry& entry, const Match& /*match*/) override { now_ = entry.at; }
    void on_closed(const AttackRecord& record) override {
        if (record.index != index_) return;
        replayed_ = record.replayed;
        is_unverified_ = agreement(record) == Agreement::unverified;
        closed_at_ = now_;
    }
    [[nodiscard]] bool is_done() const override { return closed_at_ && now_ - *closed_at_ >= aftermath; }

    [[nodiscard]] bool has_found() const { return index_ != 0; }
    [[nodiscard]] bool is_unverified() const { return is_unverified_; }
    [[nodiscard]] const AttackId& id() const { return id_; }
    [[nodiscard]] const std::vector<Verdict>& replayed() const { return replayed_; }

protected:
    [[nodiscard]] bool is_chosen(const AttackRecord& record) const { return record.index == index_; }
    [[nodiscard]] bool is_open() const { return has_found() && !closed_at_; }

private:
    Selector selector_;
    std::uint64_t index_ = 0;
    AttackId id_;
    std::vector<Verdict> replayed_;
    bool is_unverified_ = false;
    Instant now_;
    std::optional<Instant> closed_at_;
};

/// Keeps everything.
class Copier final : public Finder {
public:
    Copier(const Selector& selector, Recorder& recorder) : Finder(selector), recorder_(recorder) {}

    void after_input(const Entry& entry, const Match& /*match*/) override { recorder_.add(entry); }
    void on_recorded(const AttackRecord& record) override { recorder_.on_verdict(record.recorded.back()); }

private:
    Recorder& recorder_;
};

/// Keeps the samples, and what concerns the one attack.
class Cutter final : public Finder {
public:
    Cutter(const Selector& selector, Recorder& recorder) : Finder(selector), recorder_(recorder) {}

    void before_input(const Entry& entry, const Match& match) override {
        Finder::before_input(entry, match);
        was_found_ = has_found();
        was_open_ = is_open();
        has_ruled_ = false;
        if (const Submit* submit = submit_in(entry); was_open_ || (!was_found_ && submit != nullptr)) {
            checkpoint_ = match.checkpoint_of(was_open_ ? id().player : submit->player());
        }
    }

    void on_verdict(const AttackRecord& record, const Match& match) override {
        has_ruled_ = has_ruled_ || is_chosen(record);
        // Within one input, other attacks may wound the victim first.
        if (was_open_ && !has_ruled_) checkpoint_.health = match.damage_layer().save();
    }

    void after_input(const Entry& entry, const Match& match) override {
        const auto* samples = std::get_if<Samples>(&entry.body);
        if (!has_found()) {
            if (samples != nullptr) hold(entry.at, *samples, match.history());
            return;
        }
        if (!was_found_) release(match.history().props(), entry.at);
        const bool is_scene = samples != nullptr || std::holds_alternative<PropChanges>(entry.body);
        if (!was_found_ || (was_open_ ? concerns_attack(entry) : is_scene)) {
            if (!was_found_ || has_ruled_) recorder_.add({entry.at, checkpoint_});
            recorder_.add(entry);
        } else if (const Submit* other = submit_in(entry);
                   was_open_ && other != nullptr && other->player() == id().player) {
            // The player's next attack raises its floor, which lets a swing go on.
            PlayerCheckpoint raised = match.checkpoint_of(id().player);
            raised.health = checkpoint_.health;
            recorder_.add({entry.at, raised});
        }
    }

    void on_recorded(const AttackRecord& record) override {
        if (is_chosen(record)) recorder_.on_verdict(record.recorded.back());
    }

private:
    struct Held {
        Instant at;
        /// Without its poses.
        Samples samples;
        std::vector<PoseHead> heads;
        std::vector<std::int16_t> ends;
    };

    static const Submit* submit_in(const Entry& entry) {
        return std::get_if<Submit>(std::get_if<MatchCommand>(&entry.body));
    }

    [[nodiscard]] bool concerns_attack(const Entry& entry) const {
        const auto* command = std::get_if<MatchCommand>(&entry.body);
        if (command == nullptr) return true;
        if (const Submit* submit = submit_in(entry)) {
            const auto* steer = std::get_if<Steer>(&submit->action);
            return steer != nullptr && AttackId{submit->player(), steer->swing} == id();
        }
        return std::visit(
            [this](const auto& given) {
                if constexpr (requires { given.player == PlayerId{}; }) return given.player == id().player;
                return false;
            },
            *command);
    }

    /// Keeps the samples of the ticks that are still in the history.
    void hold(Instant at, const Samples& samples, const History& history) {
        // The samples of an earlier map would make the replay forget this one's props.
        if (!held_.empty() && held_.back().samples.props.generation != samples.props.generation)
            held_.clear();
        const PoseList& poses = samples.poses;
        held_.push_back(
            {at, samples, {poses.heads.begin(), poses.heads.end()}, {poses.ends.begin(), poses.ends.end()}});
        const std::size_t most = history.shape().ticks * history.shape().bodies;
        while (held_.size() > 1) {
            const Tick tick = held_.front().samples.tick;
            if (held_.size() <= most && tick >= history.oldest_tick() && tick <= history.newest_tick()) break;
            held_.pop_front();
        }
    }

    void release(const Props& props, Instant now) {
        const Instant start = held_.empty() ? now : held_.front().at;
        for_each_batch(props, 0, SIZE_MAX,
                       [&](const PropChanges& changes) { recorder_.on_props(start, changes); });
        for (Held& held : held_) {
            held.samples.poses = {held.heads, held.ends};
            recorder_.on_samples(held.at, held.samples);
        }
        held_.clear();
    }

    Recorder& recorder_;
    std::deque<Held> held_;
    /// The attacking player's state before the current input.
    PlayerCheckpoint checkpoint_;
    bool was_found_ = false, was_open_ = false;
    /// The current input has led to a verdict on the attack.
    bool has_ruled_ = false;
};

/// Passes `input` through a listener of this kind, and returns what that found.
template <typename Listener>
Result<Finder> transcribe(const std::string& input, const Selector& attack, FunctionRef<void(Bytes)> write) {
    auto recording = Recording::open(input);
    if (!recording) return recording.error();
    Opening opening = recording->opening();
    opening.is_excerpt = true;
    ChunkPacker packer;
    Recorder recorder(opening, encode_game(recording->game()),
                      [&](const Chunk& chunk) { write(packer.pack(chunk)); });
    Listener listener(attack, recorder);
    if (const auto summary = recording->replay(listener); !summary) return summary.error();
    if (!listener.has_found()) return attack.not_found(input);
    if (listener.is_unverified())
        return Error{input + ": attack " + to_string(listener.id()) +
                     " cannot be cut out, because a gap in the recording keeps it from being replayed"};
    return Finder(static_cast<const Finder&>(listener));
}

bool rules_alike(Bytes excerpt, const Finder& original) {
    auto reader = ChunkReader::over(excerpt, "the excerpt");
    auto recording = reader ? Recording::open(*std::move(reader)) : reader.error();
    Finder finder({original.id().player, original.id().number});
    return recording && recording->replay(finder) && finder.has_found() &&
           finder.replayed() == original.replayed();
}

}  // namespace

Result<Excerpt> cut_excerpt(const std::string& input, const Selector& attack, const std::string& output) {
    std::vector<std::uint8_t> bytes;
    const auto found = transcribe<Cutter>(
        input, attack, [&](Bytes more) { bytes.insert(bytes.end(), more.begin(), more.end()); });
    if (!found) return found.error();
    if (rules_alike(bytes, *found)) {
        const auto written =
            write_file(output, bytes, {.mode = recording_file_mode, .overwrite_recording = true});
        if (!written) return written.error();
        return Excerpt{found->id()};
    }

    auto file = RecordingFile::create(output, RecordingFile::IfExists::replace);
    if (!file) return file.error();
    Result<void, FileError> written;
    const auto copied = transcribe<Copier>(input, attack, [&](Bytes more) {
        if (written) written = file->append(more);
    });
    if (!copied) return copied.error();
    if (!written) return written.error();
    return Excerpt{found->id(), true};
}

}  // namespace hantei
