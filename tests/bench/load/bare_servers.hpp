#pragma once

#include <atomic>

#include "base/os/udp_socket.hpp"
#include "tests/bench/load/transcript.hpp"

// What a server is measured against. Each runs on the calling thread, until a datagram comes after `stop`.

namespace hantei::bench {

/// The floor: it sleeps in `recvmmsg`, opens each blank, seals the answers that the transcript lists for it,
/// and hands them to `sendmmsg`. It keeps no state and judges nothing. With `is_moderated` it pauses between
/// reads as the server does.
void serve_floor(const UdpSocket& socket, const Transcript& transcript, const std::vector<Address>& peers,
                 bool is_moderated, const std::atomic<bool>& stop);

/// Asio's asynchronous receive, and a send of the same bytes.
void serve_echo(const UdpSocket& socket, const std::atomic<bool>& stop);

}  // namespace hantei::bench
