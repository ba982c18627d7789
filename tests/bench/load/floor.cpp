#include <fcntl.h>
#include <netinet/udp.h>

#include <cstring>
#include <thread>

#include "base/os/clocks.hpp"
#include "base/os/read_moderation.hpp"
#include "base/os/system.hpp"
#include "tests/bench/load/bare_servers.hpp"
#include "tests/bench/load/mime.hpp"

// It has system calls of its own, so that a waste in the server's would show.

namespace hantei::bench {
namespace {

constexpr unsigned batch = 32;

struct Batch {
    struct Slot {
        iovec bytes;
        alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> note;
    };

    /// The odd stride keeps the starts apart in the CPU's caches.
    explicit Batch(std::size_t bytes_each) : memory(batch * (bytes_each + 1344)) {
        for (std::size_t i = 0; i < batch; ++i) {
            slots[i].bytes = {&memory[i * (bytes_each + 1344)], bytes_each};
            headers[i].msg_hdr.msg_iov = &slots[i].bytes;
            headers[i].msg_hdr.msg_iovlen = 1;
        }
    }

    std::array<mmsghdr, batch> headers{};
    std::array<Slot, batch> slots{};
    std::vector<std::uint8_t> memory;
};

/// The size of each datagram in what one header received.
std::size_t segment_bytes(const mmsghdr& header) {
    int size = static_cast<int>(header.msg_len);
    if (const cmsghdr* note = CMSG_FIRSTHDR(&header.msg_hdr))
        std::memcpy(&size, CMSG_DATA(note), sizeof size);
    return static_cast<std::size_t>(size);
}

}  // namespace

void serve_floor(const UdpSocket& socket, const Transcript& transcript, const std::vector<Address>& peers,
                 bool is_moderated, const std::atomic<bool>& stop) {
    const auto descriptor = static_cast<int>(socket.native_handle());
    fcntl(descriptor, F_SETFL, 0);
    static_cast<void>(sockets::set_option(descriptor, SOL_UDP, UDP_GRO, 1));
    std::vector<sockaddr_in> addresses(peers.size());
    for (std::size_t i = 0; i < peers.size(); ++i) {
        std::memcpy(&addresses[i], sockets::to_native(peers[i], Family::v4).get(), sizeof(sockaddr_in));
    }

    Batch in(64 << 10), out(max_datagram_bytes);
    Blanks blanks;
    unsigned waiting = 0;
    const auto flush = [&] { sendmmsg(descriptor, out.headers.data(), std::exchange(waiting, 0), 0); };
    const auto answer = [&](const Transcript::Answer& listed) {
        const Bytes datagram = blanks.seal(~0U, listed.size);
        std::memcpy(out.slots[waiting].bytes.iov_base, datagram.data(), datagram.size());
        out.slots[waiting].bytes.iov_len = datagram.size();
        out.headers[waiting].msg_hdr.msg_name = &addresses[listed.peer];
        out.headers[waiting].msg_hdr.msg_namelen = sizeof(sockaddr_in);
        if (++waiting == batch) flush();
    };

    ReadModeration moderation;
    for (int count = batch; !stop;) {
        for (int i = 0; i < count; ++i) {
            in.headers[i].msg_hdr.msg_control = in.slots[i].note.data();
            in.headers[i].msg_hdr.msg_controllen = in.slots[i].note.size();
        }
        count = recvmmsg(descriptor, in.headers.data(), batch, MSG_WAITFORONE, nullptr);
        const Instant began = is_moderated ? steady_now() : Instant{};
        for (int i = 0; i < count && !stop; ++i) {
            const std::size_t each = segment_bytes(in.headers[i]);
            Bytes run(static_cast<const std::uint8_t*>(in.slots[i].bytes.iov_base), in.headers[i].msg_len);
            for (; !run.empty(); run = run.subspan(std::min(each, run.size()))) {
                const auto& exchange =
                    transcript.exchanges[blanks.open(run.first(std::min(each, run.size())))];
                for (std::size_t next = exchange.first_answer; next < exchange.end_answer; ++next) {
                    answer(transcript.answers[next]);
                }
            }
        }
        if (waiting > 0) flush();
        if (!is_moderated) continue;
        const Instant next_read =
            moderation.after_read(began, static_cast<std::uint64_t>(std::max(count, 0)));
        if (count < int{batch} && next_read > began) std::this_thread::sleep_for(next_read - steady_now());
    }
}

}  // namespace hantei::bench
