#include "tools/replay/explain.hpp"
#include <fmt/core.h>

#include "shared/rig/parts.hpp"
#include "tools/replay/words.hpp"

namespace hantei {
namespace {

using namespace words;

/// A shotgun or a long fire has more contacts than anyone reads.
constexpr std::size_t max_contact_lines = 24;

class Explainer {
public:
    Explainer(const AttackRecord& record, const Game& game)
        : record_(record),
          game_(game),
          rate_(game.rules.time.tick_rate),
          attack_(record.arrival.submit.attack()),
          weapon_(game.weapons[attack_.weapon]),
          head_(last_head(record, record.shown())),
          contacts_(contacts_of(record.shown())) {}

    Explanation run() && {
        const bool is_host = record_.id.player == PlayerId::host;
        const bool is_orphan = record_.shown().empty() && !record_.view && has_final(record_.recorded);
        text_.headline = fmt::format(
            "Attack {}, {}, by {} of {}. {}.", to_string(record_.id), weapon_.name, body(attack_.attacker),
            is_host ? "the host" : fmt::format("player {}", static_cast<std::uint32_t>(record_.id.player)),
            is_orphan ? "Not replayed" : "Verdict: " + summarise(record_.shown(), game_));
        if (record_.shows_recorded()) {
            // The replay's reasoning is not that of the judge which gave this verdict.
            contacts();
            say("That verdict was given by another version of the judge. This release's judge would rule: " +
                summarise(record_.replayed, game_) + '.');
            return std::move(text_);
        }
        if (!is_orphan) {
            times();
            updates();
            contacts();
            if (record_.rejection)
                say((record_.view && !record_.path.empty() ? "It was cut short. " : "") +
                    explain(*record_.rejection, attack_, game_));
            near_misses();
            flags();
        }
        compare_with_recording();
        return std::move(text_);
    }

private:
    void say(std::string line) { text_.lines.push_back(std::move(line)); }
    [[nodiscard]] std::string at(MatchTime time) const { return moment(rate_.seconds(time - MatchTime{})); }
    [[nodiscard]] std::string length_of(Duration duration) const { return span(rate_.seconds(duration)); }
    [[nodiscard]] bool is_shot() const { return std::holds_alternative<RayWeapon>(weapon_.kind); }

    [[nodiscard]] std::string part(EntityId entity, std::uint8_t rig, std::uint8_t index) const {
        if (part_name(game_, rig, index).empty()) return body(entity);
        const Part found = part_of(game_.rigs[rig], index);
        if (found.name.empty()) return "a box of " + body(entity);
        const char* kind = is_box(index) ? "box" : found.is_solid() ? "armour" : "capsule";
        return fmt::format("the {} \"{}\" of {}", kind, found.name, body(entity));
    }
    [[nodiscard]] std::string part(const Approach& approach) const {
        return part(approach.entity, approach.rig, approach.capsule);
    }

    void times() {
        const Arrival& arrival = record_.arrival;
        const std::string rtt = span(std::chrono::duration<double>(arrival.submit.rtt()).count());
        say("It was fired at " + at(attack_.fire) + " and arrived at " + at(arrival.time) +
            ", with an RTT of " + rtt + '.');
        std::string line = "It asked for the world at " + at(head_.asked) + ", a rewind of " +
                           length_of(arrival.time - head_.asked);
        if (!record_.view) return say(line + ". No time was used, since it was never judged.");
        if (head_.used == head_.asked && !head_.clamped) {
            say(line + ", and that time was used.");
        } else {
            if (arrival.earliest)
                line += ", but this player is allowed " + length_of(arrival.time - *arrival.earliest);
            say(line + ". It was clamped: the time used is " + at(head_.used) + ", which is " +
                length_of(head_.used - head_.asked) + " later than what the attacker saw.");
        }
        if (const std::size_t lost = record_.view->overrides.size(); lost > 0) {
            say(fmt::format("The attacker had lost samples of {} {} placed as it drew them.", lost,
                            lost == 1 ? "body, which was" : "bodies, which were"));
        }
    }

    void updates() {
        const std::vector<Arrival>& updates = record_.updates;
        if (updates.empty()) return;
        const auto is_refused = [](const Arrival& update) { return update.rejection.has_value(); };
        const auto refused = std::count_if(updates.begin(), updates.end(), is_refused);
        std::string line = "It was steered by " + count(updates.size(), "update");
        if (refused == 0) return say(line + '.');
        const Arrival& first = *std::find_if(updates.begin(), updates.end(), is_refused);
        say(fmt::format("{}, {} of them refused. The first: {}", line, refused,
                        explain(*first.rejection, first.submit.attack(), game_)));
    }

    [[nodiscard]] std::string obstacle(const Contact& contact) const {
        const std::string material = material_name(game_, contact.material);
        const std::string made = material.empty() ? "" : " (" + material + ')';
        if (contact.entity == EntityId::none) return "a wall" + made;
        if (contact.material != no_index) return part(contact.entity, contact.rig, contact.part) + made;
        const char* defence = (contact.flags & pose_flags::invulnerable) != 0 ? ", which was invulnerable,"
                              : (contact.flags & pose_flags::blocking) != 0   ? ", which was guarding,"
                                                                              : ", which parried in time,";
        return part(contact.entity, contact.rig, contact.part) + defence;
    }

    /// What the contact did to a part and its body. Empty if it could do nothing.
    [[nodiscard]] std::string damage(const RuledContact& ruled) const {
        const Contact& contact = ruled.contact;
        const bool is_soft = is_hit(contact.kind);
        if (!is_soft && !damages_solid(contact)) return {};
        const std::string text = is_soft ? fmt::format(" Hit group {}, {:.1f} damage",
                                                       group_name(game_, contact.group), contact.damage)
                                         : fmt::format(" That took {:.1f} damage", contact.damage);
        if (!game_.rules.damage.enabled) return text + '.';
        const Rig& rig = game_.rigs[contact.rig];
        const bool is_breakable = part_of(rig, contact.part).rules.health.has_value();
        const bool hurts_body = is_soft || body_share_of(rig, contact.part) > 0;
        if (!is_breakable && !hurts_body) return text + '.';
        if (ruled.dealt == 0 && ruled.health == 0) return text + ", but that life had already ended.";
        return text + (hurts_body ? effect_on_body(ruled) : ".") +
               (is_breakable ? effect_on_part(ruled) : "");
    }

    [[nodiscard]] std::string effect_on_body(const RuledContact& ruled) const {
        const std::string whom = is_hit(ruled.contact.kind) ? "" : body(ruled.contact.entity);
        if (ruled.health > 0)
            return fmt::format(", leaving {}{:.1f} health.", whom.empty() ? "" : whom + " with ",
                               ruled.health);
        return fmt::format(", which {} {}.", game_.rigs[ruled.contact.rig].is_prop ? "destroyed" : "killed",
                           whom.empty() ? "it" : whom);
    }

    [[nodiscard]] static std::string effect_on_part(const RuledContact& ruled) {
        if (ruled.part.has_broken()) return " The part broke.";
        if (ruled.part.health == 0) return " The part had already broken.";
        return fmt::format(" The part has {:.1f} health left.", ruled.part.health);
    }

    [[nodiscard]] std::string sentence(const RuledContact& ruled) const {
        const Contact& contact = ruled.contact;
        const std::string when = is_shot() ? "" : "After " + length_of(Duration{contact.delay}) + ' ';
        const std::string it = record_.rays.size() > 1 ? fmt::format("Pellet {}", contact.pellet + 1)
                               : when.empty()          ? "It"
                                                       : when + "it";
        const std::string what = part(contact.entity, contact.rig, contact.part);
        const std::string where = " at " + place(decode(contact.point));
        const std::string how_far = where + ", " + metres(contact.distance_m) + " out.";
        switch (contact.kind) {
            case ContactKind::hit: return it + " hit " + what + how_far + damage(ruled);
            case ContactKind::crossed: return it + " also crossed " + what + ", which does not count.";
            case ContactKind::stopped:
                return it + " was stopped by " + obstacle(contact) + how_far + damage(ruled);
            case ContactKind::pierced: return it + " pierced " + obstacle(contact) + how_far + damage(ruled);
            case ContactKind::exploded: return it + " exploded" + where + '.';
            case ContactKind::splashed:
                return "The blast reached " + what + ", " + metres(contact.distance_m) + " from its centre." +
                       damage(ruled);
            case ContactKind::entered: return when + what + " entered it." + damage(ruled);
            case ContactKind::stayed: return when + what + " was still in it." + damage(ruled);
            case ContactKind::absorbed:
                return (std::holds_alternative<ProjectileWeapon>(weapon_.kind) ? "The blast" : it) +
                       " reached " + obstacle(contact) + '.' + damage(ruled);
            case ContactKind::left: break;
        }
        return when + body(contact.entity) + " left it.";
    }

    void contacts() {
        // Hits, and parts that broke, come first when there are too many to list.
        std::vector<RuledContact> listed = contacts_;
        if (listed.size() > max_contact_lines) {
            std::stable_partition(listed.begin(), listed.end(), [](const RuledContact& ruled) {
                return is_hit(ruled.contact.kind) || ruled.part.has_broken();
            });
            listed.resize(max_contact_lines);
        }
        for (const RuledContact& ruled : listed) {
            say(sentence(ruled));
        }
        if (listed.size() < contacts_.size())
            say("And " + count(contacts_.size() - listed.size(), "more contact") + '.');
    }

    void near_misses() {
        if (head_.outcome != Outcome::miss && head_.outcome != Outcome::blocked) return;
        const bool met_a_body = head_.reason == Reason::guard || head_.reason == Reason::parry ||
                                head_.reason == Reason::invulnerable;
        if (const auto& passed = record_.ignored) {
            say("It went through " + part(*passed) +
                ((passed->flags & pose_flags::dead) != 0
                     ? ", which was dead."
                     : ", which is on the attacker's team; friendly fire is off."));
        }
        if (const auto& passed = record_.through_off) say(through_off(*passed));
        if (met_a_body) return;
        if (const auto& hidden = record_.sheltered)
            say("Behind the obstacle, its line goes on to " + part(*hidden) + '.');
        // What lies under the armour says more than the thickness of the armour would.
        if (head_.reason != Reason::armour || !record_.sheltered) nearest();
        const auto* projectile = std::get_if<ProjectileWeapon>(&weapon_.kind);
        if (const auto& near = record_.near_blast; near && projectile != nullptr && projectile->explosion) {
            const double radius_m = projectile->explosion->radius_m;
            say("The blast reaches " + metres(radius_m) + ". Nearest to its centre was " + part(*near) +
                ", at " + metres(near->gap_m) +
                (near->gap_m > radius_m                          ? "."
                 : (near->flags & pose_flags::invulnerable) != 0 ? ", but invulnerable."
                                                                 : ", but out of its sight."));
        }
    }

    [[nodiscard]] std::string through_off(const Approach& passed) const {
        const std::string line = "It went through where " + part(passed) + " would have been, but that part ";
        const auto& since = record_.off_since;
        if (!since) return line + "was off.";
        return line + "had been off since " + at(MatchTime::at(since->tick)) +
               (since->is_exact ? "." : " or earlier.");
    }

    void nearest() {
        if (!record_.nearest) return say("There was no body that it could have hit.");
        const Approach& near = *record_.nearest;
        std::string line = "The nearest capsule was \"" + part_name(game_, near.rig, near.capsule) +
                           "\" of " + body(near.entity);
        if (record_.rays.size() > 1) line += fmt::format(", to pellet {}", near.pellet + 1);
        if (!is_shot()) line += ", after " + length_of(near.time - head_.used);
        if (near.gap_m > 0) return say(line + ": a miss by " + millimetres(near.gap_m) + '.');
        say(line + ((near.flags & pose_flags::invulnerable) != 0
                        ? ". They overlap, but that body was invulnerable."
                        : ". They overlap, but an obstacle lay between."));
    }

    void flags() {
        if (head_.disputed && attack_.claim) {
            const EntityId victim = attack_.claim->victim;
            const std::string group = group_name(game_, attack_.claim->group);
            say("The sender claimed " +
                (victim == EntityId::none
                     ? "a miss"
                     : "a hit on " + body(victim) + (group.empty() ? "" : ", " + group)) +
                ", which was wrong.");
        }
        if (head_.inexact) say("No client could have predicted this verdict exactly.");
    }

    void compare_with_recording() {
        const std::string recorded = summarise(record_.recorded, game_);
        switch (agreement(record_)) {
            case Agreement::identical: return;
            case Agreement::unfinished: return say("The recording stops before this attack's final verdict.");
            case Agreement::changed:
                return say("This replay differs from the recorded verdict, which is " + recorded + '.');
            case Agreement::unverified:
                return say("The recorded verdict is " + recorded +
                           ". The replay lacks the inputs of a gap in the recording, so trust that one.");
        }
    }

    const AttackRecord& record_;
    const Game& game_;
    TickRate rate_;
    const Attack& attack_;
    const Weapon& weapon_;
    VerdictHead head_;
    std::vector<RuledContact> contacts_;
    Explanation text_;
};

}  // namespace

Explanation explain(const AttackRecord& record, const Game& game) {
    return Explainer(record, game).run();
}

std::string summarise(const std::vector<Verdict>& verdicts, const Game& game) {
    if (!has_final(verdicts)) return "none yet";
    const VerdictHead& head = verdicts.back().head;
    std::string text = name(head.outcome);
    std::size_t hits = 0;
    double damage = 0, solid_damage = 0;
    std::vector<std::string> broken;
    for (const RuledContact& ruled : contacts_of(verdicts)) {
        const Contact& contact = ruled.contact;
        const std::string touched = body(contact.entity) + ' ' + part_name(game, contact.rig, contact.part);
        if (ruled.part.has_broken()) broken.push_back(touched);
        if (damages_solid(contact)) solid_damage += contact.damage;
        if (!is_hit(contact.kind)) continue;
        if (hits++ == 0) text += ": " + touched;
        damage += contact.damage;
    }
    if (hits > 1) text += fmt::format(" and {} more", hits - 1);
    if (hits > 0) text += fmt::format(", {:.1f} damage", damage);
    if (head.reason != Reason::none) text += (hits > 0 ? ", then " : ": ") + std::string(name(head.reason));
    if (solid_damage > 0) text += fmt::format(", {:.1f} damage to boxes or armour", solid_damage);
    if (!broken.empty()) text += ", broke " + (broken.size() == 1 ? broken[0] : count(broken.size(), "part"));
    return head.clamped ? text + " (clamped)" : text;
}

}  // namespace hantei
