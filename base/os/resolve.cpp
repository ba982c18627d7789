#include <memory>

#include "base/os/system.hpp"
#include "base/os/udp_socket.hpp"

namespace hantei {
namespace {

struct FreeAddresses {
    void operator()(addrinfo* list) const { freeaddrinfo(list); }
};

std::string resolver_message(int status) {
#ifdef _WIN32
    return gai_strerrorA(status);
#else
    return gai_strerror(status);
#endif
}

}  // namespace

Result<Address> resolve(std::string_view host_and_port) {
    if (const auto numeric = parse_address(host_and_port)) return *numeric;
    const auto parts = split_host_and_port(host_and_port);
    if (!parts) return parts.error();

    sockets::start();
    addrinfo hints{};
    hints.ai_family = AF_UNSPEC;
    hints.ai_socktype = SOCK_DGRAM;
    addrinfo* found = nullptr;
    if (const int status = getaddrinfo(parts->host.c_str(), nullptr, &hints, &found); status != 0) {
        return Error{"cannot resolve '" + parts->host + "': " + resolver_message(status)};
    }
    const std::unique_ptr<addrinfo, FreeAddresses> list(found);

    const addrinfo* chosen = list.get();
    while (chosen != nullptr && chosen->ai_family != AF_INET) {
        chosen = chosen->ai_next;
    }
    if (chosen == nullptr) chosen = list.get();
    return sockets::from_native(chosen->ai_addr).with_port(parts->port);
}

}  // namespace hantei
