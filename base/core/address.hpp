#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/core/result.hpp"

namespace hantei {

enum class Family : std::uint8_t { v4, v6 };

/// An IP address and a UDP port. An IPv4 address and its v4-mapped IPv6 form are one value, so a peer
/// compares equal whichever kind of socket it arrives on. The default is [::]:0.
class Address {
public:
    /// The bytes of an IP address, in network order.
    using V4 = std::array<std::uint8_t, 4>;
    using V6 = std::array<std::uint8_t, 16>;

    Address() = default;
    [[nodiscard]] static Address v4(const V4& ip, std::uint16_t port);
    [[nodiscard]] static Address v6(const V6& ip, std::uint16_t port);
    /// 127.0.0.1 or ::1.
    [[nodiscard]] static Address loopback(Family family, std::uint16_t port);
    /// 0.0.0.0 or ::.
    [[nodiscard]] static Address any(Family family, std::uint16_t port);

    [[nodiscard]] Family family() const;
    /// Meaningful when the family is v4.
    [[nodiscard]] V4 ip_v4() const { return {ip_[12], ip_[13], ip_[14], ip_[15]}; }
    /// The v4-mapped form when the family is v4.
    [[nodiscard]] const V6& ip_v6() const { return ip_; }
    [[nodiscard]] std::uint16_t port() const { return port_; }
    [[nodiscard]] Address with_port(std::uint16_t port) const { return v6(ip_, port); }
    [[nodiscard]] bool is_loopback() const;
    [[nodiscard]] bool is_any() const { return ip_ == any(family(), port_).ip_; }

    /// This peer, as reached through one of the local machine's IP addresses. A socket that is bound to all
    /// of them marks each sender so, and sends replies from there. The mark counts in comparisons.
    [[nodiscard]] Address via(const V6& local_ip) const {
        Address marked = *this;
        marked.local_ip_ = local_ip;
        return marked;
    }
    /// All zeros, unless the address came from `via`.
    [[nodiscard]] const V6& local_ip() const { return local_ip_; }

    friend bool operator==(const Address&, const Address&) = default;

private:
    V6 ip_{};
    V6 local_ip_{};
    std::uint16_t port_ = 0;
};

struct HostAndPort {
    std::string host;  ///< Without brackets.
    std::uint16_t port = 0;
};

/// Splits "host:port" or "[host]:port". A host that contains a colon needs the brackets.
[[nodiscard]] Result<HostAndPort> split_host_and_port(std::string_view text);

/// Reads "1.2.3.4:5" or "[::1]:5". It looks up no names: `resolve`, in base/os, does.
[[nodiscard]] Result<Address> parse_address(std::string_view text);

/// The form that `parse_address` reads.
[[nodiscard]] std::string to_string(const Address& address);

}  // namespace hantei
