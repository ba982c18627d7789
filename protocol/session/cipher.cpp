#include "protocol/session/cipher.hpp"

#include <sodium.h>

namespace hantei {
namespace {

/// Four zero bytes, then the sequence.
auto nonce_of(std::uint64_t sequence) {
    std::array<std::uint8_t, crypto_aead_chacha20poly1305_ietf_NPUBBYTES> nonce{};
    store_little_endian(nonce.data() + 4, sequence);
    return nonce;
}

}  // namespace

void encrypt(Bytes plain, Bytes associated, std::uint64_t sequence, const Key& key, MutableBytes out) {
    // An empty span may be null, which libsodium's stream cipher declares that it is never given.
    const std::uint8_t* message = plain.empty() ? out.data() : plain.data();
    crypto_aead_chacha20poly1305_ietf_encrypt(out.data(), nullptr, message, plain.size(), associated.data(),
                                              associated.size(), nullptr, nonce_of(sequence).data(),
                                              key.bytes.data());
}

bool decrypt(Bytes sealed, Bytes associated, std::uint64_t sequence, const Key& key, MutableBytes out) {
    return crypto_aead_chacha20poly1305_ietf_decrypt(out.data(), nullptr, nullptr, sealed.data(),
                                                     sealed.size(), associated.data(), associated.size(),
                                                     nonce_of(sequence).data(), key.bytes.data()) == 0;
}

}  // namespace hantei
