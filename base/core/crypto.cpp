#include "base/core/crypto.hpp"

#include <sodium.h>

#include <stdexcept>

namespace hantei {

void ensure_crypto() {
    if (sodium_init() < 0) throw std::runtime_error("libsodium could not start");
}

void system_random(MutableBytes out) {
    ensure_crypto();
    randombytes_buf(out.data(), out.size());
}

Random::Random(const Seed& seed) : seed_(seed) {
    ensure_crypto();
}

Random::Random(std::uint64_t seed) : Random(Seed{}) {
    store_little_endian(seed_.data(), seed);
}

Random Random::from_system() {
    Seed seed;
    system_random(seed);
    return Random(seed);
}

void Random::fill(MutableBytes out) {
    std::array<std::uint8_t, crypto_stream_chacha20_NONCEBYTES> nonce{};
    store_little_endian(nonce.data(), draws_++);
    crypto_stream_chacha20(out.data(), out.size(), nonce.data(), seed_.data());
}

Random Random::split() {
    Seed seed;
    fill(seed);
    return Random(seed);
}

std::uint64_t Random::next() {
    std::array<std::uint8_t, 8> bytes{};
    fill(bytes);
    return load_little_endian<std::uint64_t>(bytes.data());
}

}  // namespace hantei
