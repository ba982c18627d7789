#include "base/os/tcp_listener.hpp"

#include "base/os/system.hpp"

namespace hantei {

Result<TcpListener> listen_tcp(const Address& local) {
    sockets::NativeAddress address = sockets::to_native(local, local.family());
    const int socket = ::socket(address.get()->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (local.family() == Family::v6)
        static_cast<void>(sockets::set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0));
    if (socket >= 0 && sockets::set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1) &&
        ::bind(socket, address.get(), address.size) == 0 && ::listen(socket, SOMAXCONN) == 0 &&
        ::getsockname(socket, address.get(), &address.size) == 0)
        return TcpListener{socket, sockets::from_native(address.get())};
    const int error = sockets::last_error();
    if (socket >= 0) sockets::close(socket);
    return sockets::describe(error, "bind " + to_string(local));
}

}  // namespace hantei
