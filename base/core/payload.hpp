#pragma once

#include "base/core/bytes.hpp"
#include "base/core/fixed_vector.hpp"

namespace hantei {

/// One datagram's payload. Its bytes follow a `size_t`, so they are aligned as FlatBuffers needs.
using Payload = FixedVector<std::uint8_t, max_payload_bytes>;

[[nodiscard]] inline Payload copy_payload(Bytes bytes) {
    Payload payload;
    payload.assign(bytes.data(), bytes.size());
    return payload;
}

}  // namespace hantei
