#include "client-sim/oracle/cuts.hpp"

namespace hantei::sim {
namespace {

/// The game's rules have a move come from this share of its attacker's height.
constexpr double pivot_share = 0.7;
/// The match's unit of time, in ticks.
constexpr double time_step = 1.0 / HANTEI_TICK;

/// One way in which a swing can go. A graze that may or may not begin a hit-stop changes all that follows, so
/// a course forks there. Any other graze only makes later cuts doubtful.
class Course {
public:
    Course(const Screen& screen, const MeleeWeapon& weapon, double scale)
        : screen_(&screen), weapon_(&weapon), end_(screen.act().view + duration_ticks()) {
        const Act& act = screen.act();
        swing_.step.to = act.view;
        swing_.to = {act.aim.origin, facing(weapon, act.aim.direction)};
        if (weapon.hitboxes.empty()) return;
        swing_.scale = scale;
        swing_.pivot_m = pivot_share * Puppet(screen.game().rigs[act.rig]).height_m() * scale;
    }

    /// Plays it to its end, and adds the courses that fork from it to `forks`.
    [[nodiscard]] Seen play(std::vector<Course>& forks) {
        while (goes_on_ != Answer::no && swing_.step.to < std::min(end_, screen_->act().interruption.late)) {
            take_step();
            if (weapon_->rehit > Millis(0)) forget_touches();
            std::vector<Cut> cuts;
            for (const Blade& blade : blades_of(*screen_, *weapon_, swing_)) {
                find_cuts(*screen_, *weapon_, swing_, blade, cuts);
            }
            rule(std::move(cuts), forks);
        }
        return seen_;
    }

private:
    /// A body, and one of the swing's hits.
    using Touch = std::pair<hantei_entity, std::uint8_t>;

    [[nodiscard]] double duration_ms() const { return static_cast<double>(weapon_->duration.count()); }
    [[nodiscard]] double duration_ticks() const {
        return duration_ms() / screen_->act().values.play_rate.value_or(1) * screen_->tick_hz() / 1000;
    }

    void take_step() {
        const double now = swing_.step.to;
        swing_.step = {now, std::min(std::floor(now) + 1, end_)};
        swing_.from = swing_.to;
        const double ticks = now < paused_until_ ? 0 : swing_.step.to - now;
        swing_.to = next_grip(*screen_, *weapon_, swing_,
                              swing_.from.played_ms + ticks / duration_ticks() * duration_ms());
    }

    /// A victim can take a hit again in the first step that begins `rehit_ms` after it took it.
    void forget_touches() {
        const double due = swing_.step.from - screen_->ticks(weapon_->rehit);
        for (const auto& [touch, when] : touched_at_) {
            if (when.early > due + time_step) continue;
            if (done_.erase(touch) > 0) doubted_.insert(touch);
            if (when.late > due - time_step) continue;
            doubted_.erase(touch);
            maybe_guarded_.erase(touch);
        }
        std::erase_if(touched_at_, [&](const auto& item) { return item.second.late <= due - time_step; });
    }

    [[nodiscard]] bool can_pause() const {
        return weapon_->hit_stop > Millis(0) && hit_stops_ < most_hit_stops && swing_.step.to < end_;
    }

    void pause() {
        const double until = swing_.step.to + hit_stop_ticks(*weapon_, screen_->game());
        end_ += until - std::max(paused_until_, swing_.step.to);
        paused_until_ = until;
        ++hit_stops_;
    }

    /// Whether the touch surely or possibly happens, given that the swing gets as far.
    [[nodiscard]] Answer counts(const Cut& cut) const {
        const bool is_sure =
            cut.when.late != never && !(cut.is_body && doubted_.contains({cut.entity, cut.hit}));
        return is_sure ? Answer::yes : Answer::graze;
    }

    /// Whether nothing in this step ends the swing before the cut.
    [[nodiscard]] Answer gets_to(const Cut& cut, const std::vector<Cut>& cuts) const {
        const auto comes_before = [&](const Window& stop, Answer stops) {
            if (stops == Answer::no || stop.early > std::min(cut.when.late, swing_.step.to))
                return Answer::yes;
            return stops == Answer::yes && stop.late < cut.when.early ? Answer::no : Answer::graze;
        };
        Answer answer = comes_before(screen_->act().interruption, Answer::yes);
        for (const Cut& other : cuts) {
            if (&other != &cut)
                answer = std::min(answer, comes_before(other.when, std::min(other.stops, counts(other))));
        }
        return answer;
    }

    void note_victim(const Cut& cut, Answer hit) {
        note(seen_, cut.entity, hit);
        if (hit == Answer::no) return;
        Window& first = seen_.cut_times[cut.entity];
        first = earlier(first, hit == Answer::yes ? cut.when : Window{cut.when.early});
    }

    /// Of the boxes of one body a verdict names only the first that the blade meets.
    void note_solid(const Cut& cut, const std::vector<Cut>& cuts, Answer is_reached) {
        const auto is_rival = [&](const Cut& other) {
            return &other != &cut && !other.is_body && other.entity == cut.entity &&
                   other.when.early <= cut.when.late;
        };
        if (cut.solid && is_reached == Answer::yes && cut.when.late != never &&
            !boxes_met_.contains(cut.entity) && std::ranges::none_of(cuts, is_rival))
            seen_.solids.insert({cut.entity, *cut.solid});
    }

    void rule(std::vector<Cut> cuts, std::vector<Course>& forks) {
        std::erase_if(cuts, [&](const Cut& cut) {
            return cut.is_body && done_.contains({cut.entity, cut.hit});
        });
        const Answer got_here = goes_on_;
        bool has_hit = false;
        std::vector<std::pair<Cut, Answer>> doubtful;
        for (const Cut& cut : cuts) {
            const Answer is_reached = std::min(got_here, gets_to(cut, cuts));
            if (!cut.is_body) note_solid(cut, cuts, is_reached);
            const Answer stops = std::min(cut.stops, counts(cut));
            if (stops != Answer::no) goes_on_ = std::min(goes_on_, stops == Answer::yes ? Answer::no : stops);
            if (cut.hurts == Answer::no) continue;
            // A body that an earlier graze may have hurt is hurt either way, unless a guard took that graze.
            const bool is_deep = cut.when.late != never && !maybe_guarded_.contains({cut.entity, cut.hit});
            note_victim(cut, std::min({is_reached, cut.hurts, is_deep ? Answer::yes : Answer::graze}));
            if (std::min(cut.hurts, counts(cut)) == Answer::yes) {
                has_hit = true;
            } else {
                doubtful.emplace_back(cut, is_reached);
            }
        }
        const bool forks_here = !has_hit && can_pause();
        remember(cuts, forks_here);
        if (has_hit && can_pause()) pause();
        if (!forks_here) return;
        for (const auto& [cut, is_reached] : doubtful) {
            Course& fork = forks.emplace_back(*this);
            fork.note_victim(cut, is_reached);
            fork.done_.insert({cut.entity, cut.hit});
            fork.remember(cuts, false);
            fork.pause();
        }
    }

    /// `has_hurt_nobody` if the doubtful hits of this step are left to other courses.
    void remember(const std::vector<Cut>& cuts, bool has_hurt_nobody) {
        for (const Cut& cut : cuts) {
            const Touch touch{cut.entity, cut.hit};
            if (cut.is_body && std::max(cut.hurts, cut.is_guarded) != Answer::no) {
                // After a doubtful touch, either that or this one may be the one that counted.
                Window& when = touched_at_[touch];
                when.early = std::min(when.early, cut.when.early);
                when.late = std::min(cut.when.late, swing_.step.to);
            }
            if (!cut.is_body) {
                boxes_met_.insert(cut.entity);
            } else if (cut.when.late != never && std::max(cut.hurts, cut.is_guarded) == Answer::yes) {
                done_.insert(touch);
            } else if (cut.is_guarded != Answer::no) {
                maybe_guarded_.insert(touch);
                if (weapon_->on_guard == StopOrPass::pass || cut.hurts != Answer::no) doubted_.insert(touch);
            } else if (cut.hurts != Answer::no && !has_hurt_nobody) {
                doubted_.insert(touch);
            }
        }
    }

    const Screen* screen_;
    const MeleeWeapon* weapon_;
    SwingStep swing_{};
    double end_, paused_until_ = 0;
    int hit_stops_ = 0;
    /// Whether nothing has stopped it.
    Answer goes_on_ = Answer::yes;
    /// Touches that have surely happened, that may have, and that a guard may have taken.
    std::set<Touch> done_, doubted_, maybe_guarded_;
    /// The earliest and the latest time of each of those.
    std::map<Touch, Window> touched_at_;
    std::set<hantei_entity> boxes_met_;
    Seen seen_;
};

/// What is sure on both courses, and what is possible on either.
Seen either(Seen one, const Seen& other) {
    std::erase_if(one.sure, [&](hantei_entity victim) { return !other.sure.contains(victim); });
    std::erase_if(one.solids, [&](const BodyPart& solid) { return !other.solids.contains(solid); });
    one.possible.insert(other.possible.begin(), other.possible.end());
    for (const auto& [victim, when] : other.cut_times) {
        Window& both = one.cut_times.try_emplace(victim, when).first->second;
        both = {std::min(both.early, when.early), std::max(both.exact, when.exact),
                std::max(both.late, when.late)};
    }
    return one;
}

/// A move keeps the scale that it began with. For a body that is growing, that can be the scale of any tick
/// from the view until the attack has arrived.
std::set<double> scales_of(const Screen& screen) {
    const Act& act = screen.act();
    std::set<double> scales{act.scale};
    if (!is_move(screen.weapon())) return scales;
    const auto last = static_cast<std::int64_t>(2 * act.fire - act.view);
    for (auto tick = static_cast<std::int64_t>(act.view); tick <= last; ++tick) {
        if (const auto body = screen.attacker_at(static_cast<double>(tick))) scales.insert(body->scale());
    }
    return scales;
}

}  // namespace

Seen watch(const Screen& screen, const MeleeWeapon& weapon) {
    std::vector<Course> courses;
    for (const double scale : scales_of(screen)) {
        courses.emplace_back(screen, weapon, scale);
    }
    std::optional<Seen> seen;
    while (!courses.empty()) {
        Course course = std::move(courses.back());
        courses.pop_back();
        const Seen one = course.play(courses);
        seen = seen ? either(*std::move(seen), one) : one;
    }
    return seen.value();
}

}  // namespace hantei::sim
