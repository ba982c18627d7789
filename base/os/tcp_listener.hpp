#pragma once

#include "base/core/address.hpp"

namespace hantei {

struct TcpListener {
    /// A non-blocking socket, which the caller must close.
    int descriptor = -1;
    /// With the port that the system picked, if 0 was asked for.
    Address address;
};

/// For POSIX systems. On [::] it also takes IPv4 connections, where the system allows it.
[[nodiscard]] Result<TcpListener> listen_tcp(const Address& local);

}  // namespace hantei
