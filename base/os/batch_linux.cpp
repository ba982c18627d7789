#include <linux/sock_diag.h>
#include <netinet/udp.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>

#include "base/os/batch.hpp"
#include "base/os/system.hpp"

namespace hantei {
namespace {

constexpr std::size_t batch_size = 32;

int descriptor_of(const UdpSocket& socket) {
    return static_cast<int>(socket.native_handle());
}

template <typename T>
T value_of(const cmsghdr* note) {
    T value{};
    std::memcpy(&value, CMSG_DATA(note), sizeof value);
    return value;
}

/// The control messages of one datagram: room for a timestamp, a segment size and a local address.
struct alignas(cmsghdr) Notes {
    std::array<char, CMSG_SPACE(sizeof(timespec)) + CMSG_SPACE(sizeof(int)) + CMSG_SPACE(sizeof(in6_pktinfo))>
        bytes;
};

/// Appends a control message to those in `message.msg_control`, which must be a `Notes`.
template <typename T>
void add_note(msghdr& message, int level, int type, const T& value) {
    char* const at = static_cast<char*>(message.msg_control) + message.msg_controllen;
    const cmsghdr head{CMSG_LEN(sizeof value), level, type};
    std::memset(at, 0, CMSG_SPACE(sizeof value));
    std::memcpy(at, &head, sizeof head);
    std::memcpy(at + CMSG_LEN(0), &value, sizeof value);
    message.msg_controllen += CMSG_SPACE(sizeof value);
}

/// A dual-stack socket gives and takes IPv4 addresses in IPV6_PKTINFO, in their mapped form.
void add_source(msghdr& message, const Address::V6& local_ip, Family family) {
    if (family == Family::v4) {
        const in_pktinfo info{.ipi_spec_dst = std::bit_cast<in_addr>(Address::v6(local_ip, 0).ip_v4())};
        add_note(message, IPPROTO_IP, IP_PKTINFO, info);
    } else {
        add_note(message, IPPROTO_IPV6, IPV6_PKTINFO, in6_pktinfo{std::bit_cast<in6_addr>(local_ip), 0});
    }
}

}  // namespace

struct BatchReader::Buffers {
    struct Slot {
        sockaddr_in6 from;
        iovec into;
        Notes notes;
    };

    std::array<mmsghdr, batch_size> headers{};
    std::array<Slot, batch_size> slots;
    /// Each buffer holds a whole GRO run. The padding keeps the buffers from sharing CPU cache sets.
    std::array<std::array<std::uint8_t, (64 << 10) + 1344>, batch_size> bytes;

    void prepare(std::size_t i) {
        Slot& slot = slots[i];
        slot.into = {bytes[i].data(), bytes[i].size()};
        msghdr& header = headers[i].msg_hdr;
        header.msg_name = &slot.from;
        header.msg_namelen = sizeof slot.from;
        header.msg_iov = &slot.into;
        header.msg_iovlen = 1;
        header.msg_control = slot.notes.bytes.data();
        header.msg_controllen = slot.notes.bytes.size();
    }
};

// The buffers are not zeroed, so a quiet socket touches few of their pages.
BatchReader::BatchReader(const UdpSocket& socket) : socket_(socket), buffers_(new Buffers) {
    // GRO and timestamps are optional, so a failure to enable them is ignored.
    static_cast<void>(sockets::set_option(descriptor_of(socket), SOL_UDP, UDP_GRO, 1));
    static_cast<void>(sockets::set_option(descriptor_of(socket), SOL_SOCKET, SO_TIMESTAMPNS, 1));
    // A socket that was never bound has port 0. It is a client's, whose peers must match a token's addresses.
    if (const auto local = socket.local_address(); local && local->is_any() && local->port() != 0) {
        const bool is_v4 = socket.family() == Family::v4;
        static_cast<void>(sockets::set_option(descriptor_of(socket), is_v4 ? IPPROTO_IP : IPPROTO_IPV6,
                                              is_v4 ? IP_PKTINFO : IPV6_RECVPKTINFO, 1));
    }
    for (std::size_t i = 0; i < batch_size; ++i) {
        buffers_->prepare(i);
    }
}

BatchReader::~BatchReader() = default;

bool BatchReader::read(OnDatagram on_datagram) {
    const int count = recvmmsg(descriptor_of(socket_), buffers_->headers.data(), batch_size, 0, nullptr);
    if (count < 0) return errno == EINTR;
    const Nanos wall_now = std::chrono::system_clock::now().time_since_epoch();
    for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
        msghdr& header = buffers_->headers[i].msg_hdr;
        Bytes run(buffers_->bytes[i].data(), buffers_->headers[i].msg_len);
        std::size_t each = run.size();
        Nanos waited{};
        Address from = sockets::from_native(static_cast<const sockaddr*>(header.msg_name));
        for (cmsghdr* note = CMSG_FIRSTHDR(&header); note != nullptr; note = CMSG_NXTHDR(&header, note)) {
            if (note->cmsg_level == SOL_UDP && note->cmsg_type == UDP_GRO) {
                each = static_cast<std::size_t>(std::max(value_of<int>(note), 1));
            } else if (note->cmsg_level == SOL_SOCKET && note->cmsg_type == SCM_TIMESTAMPNS) {
                const auto stamp = value_of<timespec>(note);
                waited =
                    std::max(wall_now - std::chrono::seconds(stamp.tv_sec) - Nanos(stamp.tv_nsec), Nanos{});
            } else if (note->cmsg_level == IPPROTO_IP && note->cmsg_type == IP_PKTINFO) {
                const auto local_ip = std::bit_cast<Address::V4>(value_of<in_pktinfo>(note).ipi_spec_dst);
                from = from.via(Address::v4(local_ip, 0).ip_v6());
            } else if (note->cmsg_level == IPPROTO_IPV6 && note->cmsg_type == IPV6_PKTINFO) {
                from = from.via(std::bit_cast<Address::V6>(value_of<in6_pktinfo>(note).ipi6_addr));
            }
        }
        do {
            const Bytes datagram = run.first(std::min(each, run.size()));
            on_datagram(from, datagram, waited);
            run = run.subspan(datagram.size());
        } while (!run.empty());
        buffers_->prepare(i);
    }
    return static_cast<std::size_t>(count) == batch_size;
}

std::uint64_t BatchReader::overflows() const {
    std::array<std::uint32_t, SK_MEMINFO_VARS> figures{};
    socklen_t size = sizeof figures;
    getsockopt(descriptor_of(socket_), SOL_SOCKET, SO_MEMINFO, figures.data(), &size);
    return figures[SK_MEMINFO_DROPS];
}

struct BatchWriter::Buffers {
    /// Datagrams to one address, all of one size but the last, which may be shorter.
    struct Run {
        Address to;
        iovec bytes;
        std::uint16_t each;
        std::uint16_t count;
        sockets::NativeAddress native;
        Notes notes;

        [[nodiscard]] bool can_take(const Address& next_to, std::size_t size) const {
            return to == next_to && size <= each && bytes.iov_len == std::size_t{each} * count;
        }

        [[nodiscard]] msghdr header(Family family) {
            native = sockets::to_native(to, family);
            msghdr message{native.get(), native.size, &bytes, 1, notes.bytes.data(), 0};
            if (count > 1) add_note(message, SOL_UDP, UDP_SEGMENT, each);
            if (to.local_ip() != Address::V6{}) add_source(message, to.local_ip(), family);
            return message;
        }
    };

    std::array<mmsghdr, batch_size> headers{};
    std::array<Run, batch_size> runs;
    std::array<std::uint8_t, batch_size * max_datagram_bytes> bytes;
    std::size_t run_count = 0, datagram_count = 0, used = 0;
    bool joins_runs = false;
};

BatchWriter::BatchWriter(const UdpSocket& socket) : socket_(socket), buffers_(new Buffers) {
    // A kernel that does not know the option would send a run as one long datagram.
    buffers_->joins_runs = sockets::set_option(descriptor_of(socket), SOL_UDP, UDP_SEGMENT, 0);
}

BatchWriter::~BatchWriter() = default;

void BatchWriter::send(const Address& to, Bytes datagram) {
    Buffers& held = *buffers_;
    if (datagram.empty() || datagram.size() > max_datagram_bytes ||
        (socket_.family() == Family::v4 && to.family() == Family::v6)) {
        ++refused_;
        return;
    }
    if (held.datagram_count == batch_size) flush();
    std::uint8_t* const start = held.bytes.data() + held.used;
    std::memcpy(start, datagram.data(), datagram.size());
    held.used += datagram.size();
    ++held.datagram_count;

    if (held.run_count == 0 || !held.joins_runs ||
        !held.runs[held.run_count - 1].can_take(to, datagram.size())) {
        Buffers::Run& fresh = held.runs[held.run_count++];
        fresh.to = to;
        fresh.bytes = {start, 0};
        fresh.each = static_cast<std::uint16_t>(datagram.size());
        fresh.count = 0;
    }
    Buffers::Run& run = held.runs[held.run_count - 1];
    run.bytes.iov_len += datagram.size();
    ++run.count;
}

void BatchWriter::flush() {
    Buffers& held = *buffers_;
    const auto send_singly = [this](const Buffers::Run& run) {
        Buffers::Run one = run;
        one.count = 1;
        for (std::size_t at = 0; at < run.bytes.iov_len; at += run.each) {
            one.bytes = {static_cast<std::uint8_t*>(run.bytes.iov_base) + at,
                         std::min<std::size_t>(run.each, run.bytes.iov_len - at)};
            const msghdr message = one.header(socket_.family());
            if (sendmsg(descriptor_of(socket_), &message, 0) < 0) ++refused_;
        }
    };
    for (std::size_t i = 0; i < held.run_count; ++i) {
        held.headers[i].msg_hdr = held.runs[i].header(socket_.family());
    }
    for (std::size_t next = 0; next < held.run_count;) {
        const int sent = sendmmsg(descriptor_of(socket_), &held.headers[next],
                                  static_cast<unsigned>(held.run_count - next), 0);
        if (sent > 0) {
            next += static_cast<std::size_t>(sent);
            continue;
        }
        // EIO means that the network card cannot do GSO, so stop using it. Other errors concern only one
        // path.
        if (errno == EIO) held.joins_runs = false;
        send_singly(held.runs[next++]);
    }
    held.run_count = held.datagram_count = held.used = 0;
}

}  // namespace hantei
