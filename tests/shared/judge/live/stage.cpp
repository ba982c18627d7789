#include "tests/shared/judge/live/stage.hpp"

namespace hantei::test {

std::vector<Contact> Story::of(ContactKind kind) const {
    std::vector<Contact> found = contacts;
    std::erase_if(found, [&](const Contact& contact) { return contact.kind != kind; });
    return found;
}

std::string Story::summary() const {
    std::string text;
    for (const Contact& contact : contacts) {
        text += text.empty() ? "" : ", ";
        text += name(contact.kind);
        text += ' ';
        text += std::to_string(static_cast<std::uint32_t>(contact.entity));
    }
    return text;
}

Stage::Stage(const decltype(Weapon::kind)& kind, std::int64_t tick_hz) : game(small_game(tick_hz)) {
    game.rules.time.history = Millis{1500};
    game.weapons.push_back({"lasting", 0, Millis{0}, damage_layer, 10, {}, kind});
}

void Stage::add_wall(float z, float top, float left, float right) {
    const auto first = static_cast<std::uint32_t>(shapes_.vertices.size());
    shapes_.vertices.insert(shapes_.vertices.end(),
                            {{left, 0, z}, {left, top, z}, {right, top, z}, {right, 0, z}});
    shapes_.triangles.push_back({{first, first + 1, first + 2}, stone});
    shapes_.triangles.push_back({{first, first + 2, first + 3}, stone});
    game.level = *Level::from(shapes_);
}

void Stage::add_ground() {
    shapes_.planes.push_back({{{0, 0, 0}, {0, 1, 0}}, stone});
    game.level = *Level::from(shapes_);
}

void Stage::add_box(const Vec3& centre, const Vec3& size, std::uint8_t material, const Quat& turn) {
    shapes_.boxes.push_back({{centre, basis_of(turn), size / 2.0}, material});
    game.level = *Level::from(shapes_);
}

void Stage::play(double until_ms, const std::function<Poses(double)>& script) {
    history_.emplace(game.rigs, history_shape(game.rules));
    const auto hz = static_cast<double>(game.rules.time.tick_rate.hz);
    for (Tick tick; tick <= time(until_ms).tick(); tick = tick + 1) {
        for (const Pose& pose : script(static_cast<double>(tick.number) * 1000 / hz)) {
            store(*history_, tick.number, pose);
        }
        history_->close(tick);
    }
}

void Stage::stand(double until_ms, const Poses& poses) {
    play(until_ms, [&](double) { return poses; });
}

Pose Stage::head(std::uint32_t entity, const Vec3& centre, std::uint16_t flags) const {
    Pose pose = head_at(game, entity, centre - eye);
    pose.head.flags = flags;
    return pose;
}

LiveAttack Stage::launch(const Vec3& origin, const Vec3& aim, double view_ms, double present_ms) {
    const View view = history().snapshot_view(time(view_ms)).value();
    Attack attack = attack_of(view, origin, aim, 1, attacker_id);
    attack.values = values;
    return {attack, attacker.value_or(attacker_of(attack, history())), time(present_ms), game, history()};
}

Story Stage::finish(LiveAttack& attack) {
    Story story;
    while (story.outcome == Outcome::pending && attack.can_step(game, history())) {
        const Ruling ruling = attack.step(game, history());
        story.contacts.insert(story.contacts.end(), ruling.contacts.begin(), ruling.contacts.end());
        story.outcome = ruling.outcome;
        story.reason = ruling.reason;
    }
    story.inexact = attack.inexact();
    return story;
}

Story Stage::follow(const Vec3& origin, const Vec3& aim, const std::function<Poses(double)>& script,
                    const std::function<void(double, const AttackPlace&)>& visit) {
    play(0, script);
    LiveAttack attack = launch(origin, aim);
    Story whole;
    for (Tick tick{1}; whole.outcome == Outcome::pending; tick = tick + 1) {
        const double ms = game.rules.time.tick_rate.seconds(Duration::ticks(tick.number)) * 1000;
        for (const Pose& pose : script(ms)) {
            store(history(), tick.number, pose);
        }
        history().close(tick);
        const Story part = finish(attack);
        whole.contacts.insert(whole.contacts.end(), part.contacts.begin(), part.contacts.end());
        whole.outcome = part.outcome;
        whole.reason = part.reason;
        if (visit) attack.for_each_place(game, [&](const AttackPlace& place) { visit(ms, place); });
    }
    return whole;
}

Story Stage::run(const Vec3& origin, const Vec3& aim, double view_ms, double present_ms) {
    LiveAttack attack = launch(origin, aim, view_ms, present_ms);
    return finish(attack);
}

MatchTime Stage::time(double ms) const {
    return time_at(0, ms * static_cast<double>(game.rules.time.tick_rate.hz) / 1000);
}

double Stage::delay_ms(const Contact& contact) const {
    return 1000 * game.rules.time.tick_rate.seconds({contact.delay});
}

}  // namespace hantei::test
