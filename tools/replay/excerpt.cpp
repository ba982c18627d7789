// An excerpt leaves the other attacks out, and holds a `PlayerCheckpoint` wherever they would have mattered.
// Only the swings that cancel this one, or try to, are kept as well.
// It is replayed before it is written, and if the verdict is not the same, the whole start of the match is
// kept.

#include "tools/replay/excerpt.hpp"

#include <deque>
#include <map>

#include "base/os/files.hpp"
#include "protocol/recording/writer.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "shared/formats/recording/recorder.hpp"
#include "shared/wire/prop_batch.hpp"
#include "tools/replay/replay.hpp"

namespace hantei {
namespace {

constexpr Millis aftermath{500};

/// Finds the first attack that matches, and is done once its client has had time to report on it.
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
    void on_closed(const AttackRecord& record) override { is_done_ = is_done_ || is_chosen(record); }
    void on_ruled(const AttackRecord& record) override {
        if (record.index != index_) return;
        replayed_ = record.replayed;
        is_unverified_ = agreement(record) == Agreement::unverified;
        ruled_at_ = now_;
    }
    [[nodiscard]] bool is_done() const override { return is_done_; }

    [[nodiscard]] bool has_found() const { return index_ != 0; }
    [[nodiscard]] bool is_unverified() const { return is_unverified_; }
    [[nodiscard]] const AttackId& id() const { return id_; }
    [[nodiscard]] const std::vector<Verdict>& replayed() const { return replayed_; }

protected:
    [[nodiscard]] bool is_chosen(const AttackRecord& record) const { return record.index == index_; }
    [[nodiscard]] bool is_open() const { return has_found() && !ruled_at_; }
    [[nodiscard]] bool is_past_aftermath() const { return ruled_at_ && now_ - *ruled_at_ > aftermath; }
    [[nodiscard]] bool is_its_report(const Entry& entry) const {
        const auto* report = std::get_if<InexactReport>(std::get_if<MatchCommand>(&entry.body));
        return report != nullptr && AttackId{report->player, report->number} == id_;
    }

private:
    Selector selector_;
    std::uint64_t index_ = 0;
    AttackId id_;
    std::vector<Verdict> replayed_;
    bool is_unverified_ = false, is_done_ = false;
    Instant now_;
    std::optional<Instant> ruled_at_;
};

/// Begins the output at its first call, which says how much of the recording's start is left out.
using RecorderSource = FunctionRef<Recorder&(Nanos skipped)>;

/// Keeps everything.
class Copier final : public Finder {
public:
    Copier(const Selector& selector, const Game& /*game*/, RecorderSource source)
        : Finder(selector), recorder_(source({})) {}

    void after_input(const Entry& entry, const Match& /*match*/) override {
        if (!is_past_aftermath() || is_its_report(entry)) recorder_.add(entry);
    }
    void on_recorded(const AttackRecord& record) override {
        if (!is_past_aftermath()) recorder_.on_verdict(record.recorded.back());
    }

private:
    Recorder& recorder_;
};

/// Keeps the samples, who owns which body, and what concerns the one attack.
class Cutter final : public Finder {
public:
    Cutter(const Selector& selector, const Game& game, RecorderSource source)
        : Finder(selector), game_(game), source_(source) {}

    void before_input(const Entry& entry, const Match& match) override {
        Finder::before_input(entry, match);
        if (!first_at_) first_at_ = entry.at;
        was_found_ = has_found();
        was_open_ = is_open() || std::ranges::any_of(followers_, [](const auto& one) { return one.second; });
        has_ruled_ = false;
        losses_ = match.damage_layer().losses();
        const Submit* submit = submit_in(entry);
        if (!was_found_ && submit != nullptr && std::holds_alternative<Attack>(submit->action)) {
            sender_ = submit->sent_by();
            is_steered_ = is_steered(game_.weapons[submit->attack().weapon]);
            attacker_ = submit->attack().attacker;
            weapon_ = submit->attack().weapon;
            checkpoint_ = match.checkpoint_of(sender_);
        } else if (was_open_) {
            checkpoint_ = match.checkpoint_of(sender_);
            if (submit != nullptr && is_next_swing(*submit))
                followers_.emplace(submit->attack().number, true);
        }
    }

    void on_ruled(const AttackRecord& record) override {
        Finder::on_ruled(record);
        if (is_follower(record)) followers_[record.id.number] = false;
    }

    void on_judging(const AttackRecord& record, const Match& match) override {
        has_ruled_ = has_ruled_ || is_kept(record);
        // Within one input, the player's earlier attacks may spend a round or a charge first.
        if (was_open_ && !has_ruled_ && record.id.player == sender_) {
            PlayerCheckpoint spent = match.checkpoint_of(sender_);
            checkpoint_.cooldowns = std::move(spent.cooldowns);
            checkpoint_.charges = std::move(spent.charges);
            checkpoint_.loadouts = std::move(spent.loadouts);
        }
    }

    void on_verdict(const AttackRecord& record, const Match& match) override {
        has_ruled_ = has_ruled_ || is_kept(record);
        // Within one input, other attacks may wound the victim first.
        if (was_open_ && !has_ruled_) checkpoint_.health = match.damage_layer().save();
    }

    void after_input(const Entry& entry, const Match& match) override {
        if (!has_found()) return hold(entry, match);
        if (!was_found_) release(match, entry.at);
        if (is_its_report(entry)) recorder_->add(entry);
        if (is_past_aftermath() || command_in<InexactReport>(entry) != nullptr) return;
        if (!was_found_ || is_scene(entry) || (was_open_ && concerns_attack(entry))) {
            if (!was_found_ || has_ruled_) recorder_->add({entry.at, checkpoint_});
            recorder_->add(entry);
        } else if (const Submit* other = submit_in(entry);
                   was_open_ && other != nullptr && other->sent_by() == sender_) {
            // The player's next action raises its floor, which lets a guided attack go on.
            PlayerCheckpoint raised = match.checkpoint_of(sender_);
            raised.health = checkpoint_.health;
            recorder_->add({entry.at, raised});
        }
        // Its attacker's death interrupts a swing or a held hazard.
        const bool may_have_killed =
            match.damage_layer().losses() != losses_ || command_in<SetHealth>(entry) != nullptr;
        if (is_steered_ && was_open_ && may_have_killed) {
            recorder_->add({entry.at, match.checkpoint_of(sender_)});
        }
    }

    void on_recorded(const AttackRecord& record) override {
        if (is_kept(record) && recorder_ != nullptr && !is_past_aftermath())
            recorder_->on_verdict(record.recorded.back());
    }

private:
    struct Held {
        Instant at;
        /// Without its poses.
        Samples samples;
        std::vector<PoseHead> heads;
        std::vector<std::int16_t> ends;
        /// The commitments that came after these samples, and the host's ends, which can meet an attack that
        /// is still on its way.
        std::vector<Entry> orders{};
    };

    template <typename Command>
    static const Command* command_in(const Entry& entry) {
        return std::get_if<Command>(std::get_if<MatchCommand>(&entry.body));
    }
    static const Submit* submit_in(const Entry& entry) { return command_in<Submit>(entry); }
    static bool is_scene(const Entry& entry) {
        return std::holds_alternative<Samples>(entry.body) ||
               std::holds_alternative<PropChanges>(entry.body) || command_in<Join>(entry) != nullptr ||
               command_in<Leave>(entry) != nullptr || command_in<SetName>(entry) != nullptr;
    }

    /// Then the victims' commitments matter too, since they measure their lag.
    [[nodiscard]] bool awaits_defence() const { return game_.weapons[weapon_].defence > Millis{0}; }
    [[nodiscard]] bool is_next_swing(const Submit& submit) const {
        const auto* attack = std::get_if<Attack>(&submit.action);
        return attack != nullptr && submit.sent_by() == sender_ && attack->attacker == attacker_ &&
               attack->weapon < game_.weapons.size() &&
               cancels(game_.weapons[attack->weapon], game_.weapons[weapon_]);
    }
    [[nodiscard]] bool is_follower(const AttackRecord& record) const {
        return record.arrival.submit.sent_by() == sender_ && followers_.contains(record.id.number);
    }
    [[nodiscard]] bool is_kept(const AttackRecord& record) const {
        return is_chosen(record) || is_follower(record);
    }

    [[nodiscard]] bool concerns_attack(const Entry& entry) const {
        if (const Submit* submit = submit_in(entry)) {
            if (std::holds_alternative<End>(submit->action)) return submit->player() == id().player;
            const auto* steer = std::get_if<Steer>(&submit->action);
            if (steer == nullptr) return is_next_swing(*submit);
            return submit->sent_by() == sender_ &&
                   (steer->swing == id().number || followers_.contains(steer->swing));
        }
        if (const auto* commit = command_in<Commit>(entry))
            return commit->player == sender_ || awaits_defence();
        return command_in<SetHealth>(entry) == nullptr;
    }

    /// Keeps the players' terms, the names, and the samples of the ticks that are still in the history.
    void hold(const Entry& entry, const Match& match) {
        if (const auto* join = command_in<Join>(entry)) joins_[join->player] = *join;
        if (const auto* leave = command_in<Leave>(entry)) joins_.erase(leave->player);
        if (const auto* name = command_in<SetName>(entry)) names_[name->subject] = *name;
        const bool is_order =
            command_in<EndAttacks>(entry) != nullptr || command_in<Commit>(entry) != nullptr;
        if (is_order && !held_.empty()) held_.back().orders.push_back(entry);
        const auto* samples = std::get_if<Samples>(&entry.body);
        if (samples == nullptr) return;
        // The samples of an earlier map would make the replay forget this one's props.
        if (!held_.empty() && held_.back().samples.props.generation != samples->props.generation)
            held_.clear();
        const PoseList& poses = samples->poses;
        held_.push_back({entry.at,
                         *samples,
                         {poses.heads.begin(), poses.heads.end()},
                         {poses.ends.begin(), poses.ends.end()}});
        const History& history = match.history();
        const std::size_t most = history.shape().ticks * history.shape().bodies;
        while (held_.size() > 1) {
            const Tick tick = held_.front().samples.tick;
            if (held_.size() <= most && tick >= history.oldest_tick() && tick <= history.newest_tick()) break;
            held_.pop_front();
        }
    }

    void release(const Match& match, Instant now) {
        const Instant start = held_.empty() ? now : held_.front().at;
        recorder_ = &source_(start - first_at_.value_or(start));
        for (const PlayerId player : match.players()) {
            if (const auto join = joins_.find(player); join != joins_.end())
                recorder_->on_command(start, join->second);
        }
        for (const auto& [subject, name] : names_) {
            recorder_->on_command(start, name);
        }
        for_each_batch(match.history().props(), 0, SIZE_MAX,
                       [&](const PropChanges& changes) { recorder_->on_props(start, changes); });
        for (Held& held : held_) {
            held.samples.poses = {held.heads, held.ends};
            recorder_->on_samples(held.at, held.samples);
            for (const Entry& order : held.orders) {
                if (awaits_defence() || command_in<Commit>(order) == nullptr) recorder_->add(order);
            }
        }
        held_.clear();
    }

    const Game& game_;
    RecorderSource source_;
    /// Null until the attack is found.
    Recorder* recorder_ = nullptr;
    std::optional<Instant> first_at_;
    std::deque<Held> held_;
    std::map<PlayerId, Join> joins_;
    std::map<std::variant<PlayerId, EntityId>, SetName> names_;
    /// The host, for an attack that it made in a player's name.
    PlayerId sender_{};
    bool is_steered_ = false;
    EntityId attacker_ = EntityId::none;
    WeaponIndex weapon_ = 0;
    /// The later swings that are kept, and whether each is still open.
    std::map<AttackNumber, bool> followers_;
    /// The sender's state, and the damage layer's count of losses, before the current input.
    PlayerCheckpoint checkpoint_;
    std::uint64_t losses_ = 0;
    bool was_found_ = false, was_open_ = false;
    /// The current input has launched the attack, or has led to a verdict on it.
    bool has_ruled_ = false;
};

/// Passes `input` through a listener of this kind, and returns what that found.
template <typename Listener>
Result<Finder> transcribe(const std::string& input, const Selector& attack, FunctionRef<void(Bytes)> write) {
    auto recording = Recording::open(input);
    if (!recording) return recording.error();
    ChunkPacker packer;
    std::optional<Recorder> recorder;
    const auto begin = [&](Nanos skipped) -> Recorder& {
        Opening opening = recording->opening();
        opening.is_excerpt = true;
        if (opening.began_unix_s != 0)
            opening.began_unix_s +=
                static_cast<std::uint64_t>(std::chrono::round<std::chrono::seconds>(skipped).count());
        return recorder.emplace(opening, encode_game(recording->game()),
                                [&](const Chunk& chunk) { write(packer.pack(chunk)); });
    };
    Listener listener(attack, recording->game(), begin);
    if (const auto summary = recording->replay(listener); !summary) return summary.error();
    if (!listener.has_found()) return attack.not_found(input);
    if (listener.is_unverified())
        return Error{input + ": attack " + to_string(listener.id()) +
                     " cannot be cut out, because a gap in the recording keeps it from being replayed"};
    return Finder(static_cast<const Finder&>(listener));
}

/// The same, straight into a file.
template <typename Listener>
Result<void> transcribe_to(const std::string& output, const std::string& input, const Selector& attack) {
    auto file = RecordingFile::create(output, RecordingFile::IfExists::replace);
    if (!file) return file.error();
    Result<void, FileError> written;
    const auto copied = transcribe<Listener>(input, attack, [&](Bytes more) {
        if (written) written = file->append(more);
    });
    if (!copied) return copied.error();
    if (!written) return written.error();
    return {};
}

bool rules_alike(Result<ChunkReader> excerpt, const Finder& original) {
    auto recording = excerpt ? Recording::open(*std::move(excerpt)) : excerpt.error();
    Finder finder({original.id().player, original.id().number});
    return recording && recording->replay(finder) && finder.has_found() &&
           finder.replayed() == original.replayed();
}

}  // namespace

Result<Excerpt> cut_excerpt(const std::string& input, const Selector& attack, const std::string& output,
                            std::size_t max_buffered_bytes) {
    std::vector<std::uint8_t> bytes;
    bool is_buffered = true;
    const auto found = transcribe<Cutter>(input, attack, [&](Bytes more) {
        is_buffered = is_buffered && bytes.size() + more.size() <= max_buffered_bytes;
        if (is_buffered) bytes.insert(bytes.end(), more.begin(), more.end());
    });
    if (!found) return found.error();
    if (!is_buffered) {
        if (const auto written = transcribe_to<Cutter>(output, input, attack); !written)
            return written.error();
        if (rules_alike(ChunkReader::open(output), *found)) return Excerpt{found->id()};
    } else if (rules_alike(ChunkReader::over(bytes, "the excerpt"), *found)) {
        const auto written =
            write_file(output, bytes, {.mode = recording_file_mode, .overwrite_recording = true});
        if (!written) return written.error();
        return Excerpt{found->id()};
    }
    if (const auto written = transcribe_to<Copier>(output, input, attack); !written) return written.error();
    return Excerpt{found->id(), true};
}

}  // namespace hantei
