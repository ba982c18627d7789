#include "shared/judge/live/step.hpp"

#include "shared/judge/contact.hpp"
#include "shared/judge/damage.hpp"

namespace hantei::live {
namespace {

double ratio(Duration part, Duration whole) {
    return static_cast<double>(part.fractions) / static_cast<double>(whole.fractions);
}

RayHit place_of(const Touch& touch, double distance_m) {
    return {distance_m, touch.point, touch.normal};
}

}  // namespace

Step::Step(const Game& game, const History& history, const Weapon& weapon, const Ignored& ignored,
           MatchTime began, Duration start, Duration end)
    : game_(game),
      history_(history),
      weapon_(weapon),
      ignored_(ignored),
      began_(began),
      start_(start),
      end_(end),
      // The middle of a tick is never a snapshot, so this view always has the samples on both sides.
      view_(history.snapshot_view(MatchTime::at((began + start).tick()) + Duration{fractions_per_tick / 2})) {
    if (!view_) return;
    const MatchTime from = MatchTime::at(view_->placement.from(view_->time));
    const Duration gap = MatchTime::at(view_->placement.to(view_->time)) - from;
    first_fraction_ = ratio(began + start - from, gap);
    last_fraction_ = ratio(began + end - from, gap);
}

Duration Step::elapsed_at(double share) const {
    return start_ + Duration{round_to<std::int64_t>(static_cast<double>((end_ - start_).fractions) * share)};
}

double Step::share_at(Duration elapsed) const {
    return ratio(elapsed - start_, end_ - start_);
}

bool Step::is_exact() const {
    return view_ && view_->placement.back + view_->placement.ahead == history_.shape().snapshot_interval;
}

std::optional<BodyMotion> Step::motion_of(EntityId entity) const {
    const auto body = view_ ? history_.rewind(entity, *view_) : std::nullopt;
    if (!body) return std::nullopt;
    return BodyMotion(*body, first_fraction_, last_fraction_);
}

void Step::for_each_near(const Capsule& region, FunctionRef<bool(const Body&)> wanted,
                         FunctionRef<void(const BodyMotion&)> visit) const {
    if (!view_) return;
    history_.for_each_body_near(ray_between(region.a, region.b), region.radius, *view_,
                                [&](const Body& body) {
                                    if (wanted(body))
                                        visit(BodyMotion(body, first_fraction_, last_fraction_));
                                });
}

Contact Step::hit(ContactKind kind, const Body& body, const PartTouch& touch, double distance_m,
                  double damage) const {
    Contact contact = capsule_contact(kind, body, touch.part, place_of(touch, distance_m));
    contact.delay = as_delay(elapsed_at(touch.share));
    contact.damage = static_cast<float>(damage * multiplier_of(game_, contact.group));
    return contact;
}

Meeting Step::stop_on_body(Reason reason, const Body& body, const PartTouch& touch, double distance_m) const {
    return {hit(ContactKind::stopped, body, touch, distance_m, 0), reason};
}

Meeting Step::stop_on_box(const Body& body, const PartTouch& touch, double distance_m) const {
    Contact contact = box_contact(ContactKind::stopped, body, touch.part, place_of(touch, distance_m));
    contact.delay = as_delay(elapsed_at(touch.share));
    return {contact, Reason::blocker};
}

Meeting Step::stop_on_wall(const Touch& touch, MaterialIndex material, double distance_m) const {
    Contact contact = level_contact(ContactKind::stopped, material, place_of(touch, distance_m));
    contact.delay = as_delay(elapsed_at(touch.share));
    return {contact, Reason::wall};
}

}  // namespace hantei::live
