#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>
#include <BulletCollision/CollisionDispatch/btDefaultCollisionConfiguration.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <ode/ode.h>

#include <cstdio>

#include "shared/geometry/cast.hpp"
#include "shared/geometry/separation.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/dice.hpp"

// One capsule against another. The peers get their shapes built and placed ahead of time, at no charge.

namespace hantei::bench {
namespace {

constexpr std::size_t pair_count = 4096;
constexpr double sweep_m = 2;
constexpr float no_contact = -1;

/// Two bones, about half of which overlap. From `start`, about half sweep into the other.
struct Pair {
    Capsule first, second, start;
    Vec3 direction;
};

std::vector<Pair> make_pairs() {
    test::Dice dice(3);
    const auto bone = [&](const Vec3& centre) {
        const Vec3 half = dice.direction() * dice.between(0.1, 0.25);
        return Capsule{centre - half, centre + half, dice.between(0.05, 0.12)};
    };
    std::vector<Pair> pairs(pair_count);
    for (Pair& pair : pairs) {
        pair.first = bone(dice.point(0.27));
        pair.second = bone(Vec3(0));
        pair.direction = dice.direction();
        pair.start = bone(dice.point(0.35) - pair.direction * 1.2);
    }
    return pairs;
}

btVector3 to_bullet(const Vec3& v) {
    return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

struct BulletCapsule {
    explicit BulletCapsule(const Capsule& capsule)
        : shape(static_cast<btScalar>(capsule.radius), static_cast<btScalar>(length(capsule.b - capsule.a))) {
        object.setCollisionShape(&shape);
        object.setWorldTransform(
            btTransform(shortestArcQuat({0, 1, 0}, to_bullet(normalised(capsule.b - capsule.a))),
                        to_bullet(lerp(capsule.a, capsule.b, 0.5))));
    }

    btCapsuleShape shape;
    btCollisionObject object;
};

class Bullet {
public:
    explicit Bullet(const std::vector<Pair>& pairs) : pairs_(pairs) {
        for (const Pair& pair : pairs) {
            for (const Capsule& capsule : {pair.first, pair.second, pair.start}) {
                capsules_.push_back(std::make_unique<BulletCapsule>(capsule));
            }
        }
    }

    float overlap(std::size_t i) {
        Deepest result;
        world_.contactPairTest(&capsules_[3 * i]->object, &capsules_[3 * i + 1]->object, result);
        return result.depth;
    }

    float sweep(std::size_t i) {
        BulletCapsule &mover = *capsules_[3 * i + 2], &target = *capsules_[3 * i + 1];
        const btTransform& from = mover.object.getWorldTransform();
        const btTransform to(from.getBasis(), from.getOrigin() + to_bullet(pairs_[i].direction * sweep_m));
        btCollisionWorld::ClosestConvexResultCallback result(from.getOrigin(), to.getOrigin());
        btCollisionWorld::objectQuerySingle(&mover.shape, from, to, &target.object, &target.shape,
                                            target.object.getWorldTransform(), result, 0);
        return result.hasHit() ? result.m_closestHitFraction * static_cast<float>(sweep_m) : no_contact;
    }

private:
    struct Deepest : btCollisionWorld::ContactResultCallback {
        btScalar addSingleResult(btManifoldPoint& point, const btCollisionObjectWrapper* /*first*/,
                                 int /*part*/, int /*index*/, const btCollisionObjectWrapper* /*second*/,
                                 int /*other_part*/, int /*other_index*/) override {
            if (point.getDistance() <= 0) depth = -point.getDistance();
            return 0;
        }
        float depth = no_contact;
    };

    const std::vector<Pair>& pairs_;
    std::vector<std::unique_ptr<BulletCapsule>> capsules_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btCollisionWorld world_{&dispatcher_, nullptr, &configuration_};
};

/// It has no swept query.
class Ode {
public:
    explicit Ode(const std::vector<Pair>& pairs) {
        dInitODE2(0);
        for (const Pair& pair : pairs) {
            add(pair.first);
            add(pair.second);
        }
    }
    Ode(const Ode&) = delete;
    Ode& operator=(const Ode&) = delete;
    ~Ode() {
        std::for_each(geoms_.begin(), geoms_.end(), dGeomDestroy);
        dCloseODE();
    }

    float overlap(std::size_t i) {
        dContactGeom contact;
        const int count = dCollide(geoms_[2 * i], geoms_[2 * i + 1], 1, &contact, sizeof contact);
        return count > 0 ? static_cast<float>(contact.depth) : no_contact;
    }

private:
    void add(const Capsule& capsule) {
        const Vec3 axis = capsule.b - capsule.a, middle = lerp(capsule.a, capsule.b, 0.5);
        dMatrix3 rotation;
        dRFromZAxis(rotation, axis.x, axis.y, axis.z);
        geoms_.push_back(dCreateCapsule(nullptr, capsule.radius, length(axis)));
        dGeomSetPosition(geoms_.back(), middle.x, middle.y, middle.z);
        dGeomSetRotation(geoms_.back(), rotation);
    }

    std::vector<dGeomID> geoms_;
};

/// Each entrant's answer to every pair: a depth or a distance, or `no_contact`.
class Table {
public:
    template <typename Query>
    void enter(std::string name, Query query) {
        names_.push_back(std::move(name));
        float* const out = answers_.emplace_back(pair_count).data();
        rounds_.emplace_back([out, query] {
            for (std::size_t i = 0; i < pair_count; ++i) {
                out[i] = query(i);
            }
        });
    }

    /// The first entrant is Hantei.
    void compare(Run& run, const std::string& measure) const {
        constexpr float tolerance_m = 0.01F;
        const std::vector<double> ns = race(rounds_, run.rounds(), pair_count);
        const auto percent = [](auto count) { return 100.0 * static_cast<double>(count) / pair_count; };
        std::printf("  %s, %.0f %% touch\n", measure.c_str(),
                    100 - percent(std::count(answers_[0].begin(), answers_[0].end(), no_contact)));
        for (std::size_t e = 0; e < names_.size(); ++e) {
            std::size_t same = 0;
            for (std::size_t i = 0; i < pair_count; ++i) {
                same += std::abs(answers_[e][i] - answers_[0][i]) < tolerance_m;
            }
            std::printf("    %-14s %8.1f ns %6.2fx   %6.2f %% agree\n", names_[e].c_str(), ns[e],
                        ns[e] / ns[0], percent(same));
            run.figures.push_back({{measure + "_ns", names_[e]}, ns[e]});
            if (percent(same) < 95)
                run.failures.push_back(names_[e] + " disagrees with Hantei on too many pairs");
        }
    }

private:
    std::vector<std::string> names_;
    std::vector<std::vector<float>> answers_;
    std::vector<std::function<void()>> rounds_;
};

}  // namespace

void pair_section(Run& run) {
    const std::vector<Pair> pairs = make_pairs();
    Bullet bullet(pairs);
    Ode ode(pairs);
    std::printf("One capsule against another, with the point and the normal\n");

    Table overlaps;
    overlaps.enter("hantei", [&](std::size_t i) {
        const Separation found = separation(pairs[i].first, pairs[i].second);
        return found.touching() ? static_cast<float>(-found.distance) : no_contact;
    });
    overlaps.enter("bullet", [&](std::size_t i) { return bullet.overlap(i); });
    overlaps.enter("ode", [&](std::size_t i) { return ode.overlap(i); });
    overlaps.compare(run, "overlap");

    Table sweeps;
    sweeps.enter("hantei", [&](std::size_t i) {
        const auto hit = capsule_cast(pairs[i].start, pairs[i].direction, sweep_m, pairs[i].second);
        return hit ? static_cast<float>(hit->distance) : no_contact;
    });
    sweeps.enter("bullet", [&](std::size_t i) { return bullet.sweep(i); });
    sweeps.compare(run, "sweep");
}

}  // namespace hantei::bench
