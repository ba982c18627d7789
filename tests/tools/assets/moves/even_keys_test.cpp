#include "tools/assets/even_keys.hpp"

#include "tests/support/catch.hpp"

namespace hantei::test {

TEST_CASE("A straight motion takes two keys, and an arc as few as its sagitta allows") {
    CHECK(fit_even_keys([](double at) { return Hitbox::Key{Vec3(at), Vec3(3 * at)}; }, {}).keys.size() == 2);

    const EvenKeys arc = fit_even_keys(
        [](double at) {
            return Hitbox::Key{Vec3(0), {std::cos(3 * at), std::sin(3 * at), 0}};
        },
        {});
    const double spans = std::ceil(3 / (2 * std::acos(1 - 0.003)));
    CHECK(static_cast<double>(arc.keys.size()) == spans + 1);
    CHECK(arc.error_m == Approx(1 - std::cos(1.5 / spans)).epsilon(0.01));
}

TEST_CASE("A sharp corner takes few keys where one can land on it") {
    const std::array corners{3.0 / 7};
    const auto bounce = [&](double at) {
        return Hitbox::Key{Vec3(0), {50 * std::abs(at - corners[0]), 0, 0}};
    };
    CHECK(fit_even_keys(bounce, corners).keys.size() == 8);
}

TEST_CASE("A jump that no keys can follow is reported with its size and its place") {
    const std::array corners{0.299'999, 0.3};
    const EvenKeys fit = fit_even_keys(
        [](double at) {
            return Hitbox::Key{Vec3(0), {at < 0.3 ? 0 : 1, 0, 0}};
        },
        corners);
    CHECK(fit.error_m == Approx(0.5).margin(0.01));
    CHECK(fit.error_share == Approx(0.3).margin(0.001));
    CHECK(fit.keys.size() <= max_track_keys);
}

}  // namespace hantei::test
