#pragma once

#include <csignal>
#include <optional>

#include "base/core/address.hpp"

namespace hantei {

class Service;

/// Blocks SIGINT, SIGTERM and SIGHUP in this thread and in all that it starts, for `supervise` to take.
[[nodiscard]] sigset_t block_signals();

/// Takes the signals and polls the service until the server is to stop. Once tokens are accepted, it prints
/// the bound addresses on standard output. It leaves all I/O to other threads, so nothing keeps it from a
/// signal.
void supervise(Service& service, const std::optional<Address>& admin, const sigset_t& signals);

/// Ends the process with this status in two seconds, unless it has ended by then. Otherwise a thread that is
/// blocked on a full pipe or a dead disk would keep it alive for ever.
void exit_soon(int status);

}  // namespace hantei
