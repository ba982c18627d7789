#pragma once

#include <cstdint>

#include "base/core/bytes.hpp"
#include "protocol/session/key.hpp"

namespace hantei {

/// ChaCha20-Poly1305 with a sequence number for its nonce. `out` has room for `plain` and a 16-byte tag.
void encrypt(Bytes plain, Bytes associated, std::uint64_t sequence, const Key& key, MutableBytes out);

/// False if anything differs from what `encrypt` was given. `out` has room for `sealed` less its tag.
[[nodiscard]] bool decrypt(Bytes sealed, Bytes associated, std::uint64_t sequence, const Key& key,
                           MutableBytes out);

}  // namespace hantei
