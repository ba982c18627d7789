#include "base/core/address.hpp"

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#include <sys/socket.h>
#endif

#include <algorithm>
#include <charconv>

namespace hantei {
namespace {

constexpr std::array<std::uint8_t, 12> v4_mapped_prefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};

Error not_an_address(std::string_view text, std::string_view reason) {
    return {"'" + std::string(text) + "' is not an address: " + std::string(reason)};
}

}  // namespace

Address Address::v4(const V4& ip, std::uint16_t port) {
    V6 mapped{};
    std::copy(ip.begin(), ip.end(),
              std::copy(v4_mapped_prefix.begin(), v4_mapped_prefix.end(), mapped.begin()));
    return v6(mapped, port);
}

Address Address::v6(const V6& ip, std::uint16_t port) {
    Address address;
    address.ip_ = ip;
    address.port_ = port;
    return address;
}

Address Address::loopback(Family family, std::uint16_t port) {
    if (family == Family::v4) return v4({127, 0, 0, 1}, port);
    V6 ip{};
    ip.back() = 1;
    return v6(ip, port);
}

Address Address::any(Family family, std::uint16_t port) {
    return family == Family::v4 ? v4({}, port) : v6({}, port);
}

Family Address::family() const {
    return std::equal(v4_mapped_prefix.begin(), v4_mapped_prefix.end(), ip_.begin()) ? Family::v4
                                                                                     : Family::v6;
}

bool Address::is_loopback() const {
    return family() == Family::v4 ? ip_v4()[0] == 127 : ip_ == loopback(Family::v6, port_).ip_;
}

Result<HostAndPort> split_host_and_port(std::string_view text) {
    constexpr std::string_view form = "write it as 1.2.3.4:5 or [::1]:5";
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos) return not_an_address(text, form);

    std::string_view host = text.substr(0, colon);
    const bool bracketed = host.starts_with('[') && host.ends_with(']');
    if (bracketed) host = host.substr(1, host.size() - 2);
    const bool has_colon = host.find(':') != std::string_view::npos;
    // The system's parsers would stop at a NUL and ignore what follows.
    const bool has_nul = host.find('\0') != std::string_view::npos;
    if (host.empty() || bracketed != has_colon || has_nul) return not_an_address(text, form);

    std::uint16_t port = 0;
    const char* const end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data() + colon + 1, end, port);
    if (parsed.ec != std::errc{} || parsed.ptr != end) {
        return not_an_address(text, "the port must be a number from 0 to 65535");
    }
    return HostAndPort{std::string(host), port};
}

Result<Address> parse_address(std::string_view text) {
    const auto parts = split_host_and_port(text);
    if (!parts) return parts.error();
    if (Address::V4 ip{}; inet_pton(AF_INET, parts->host.c_str(), ip.data()) == 1) {
        return Address::v4(ip, parts->port);
    }
    if (Address::V6 ip{}; inet_pton(AF_INET6, parts->host.c_str(), ip.data()) == 1) {
        return Address::v6(ip, parts->port);
    }
    return not_an_address(text, "the host must be numeric, as in 1.2.3.4:5 or [::1]:5");
}

std::string to_string(const Address& address) {
    std::array<char, INET6_ADDRSTRLEN> host{};
    const std::string port = std::to_string(address.port());
    if (address.family() == Family::v4) {
        inet_ntop(AF_INET, address.ip_v4().data(), host.data(), host.size());
        return std::string(host.data()) + ":" + port;
    }
    inet_ntop(AF_INET6, address.ip_v6().data(), host.data(), host.size());
    return std::string("[") + host.data() + "]:" + port;
}

}  // namespace hantei
