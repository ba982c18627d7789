#pragma once

#include <memory>
#include <string>

#include "base/core/address.hpp"
#include "base/core/bytes.hpp"
#include "client-sim/net/descriptor.hpp"
#include "protocol/session/key.hpp"

namespace hantei::sim {

struct ServerUsage {
    /// User and system time.
    double cpu_s = 0;
    /// The peak of its resident memory.
    double rss_mb = 0;
};

/// A hantei-server of the simulator's own. It ends with this object, or with the thread that started it.
/// Its key and its game reach it as files that have no name, so that nothing can be left behind.
class ServerProcess {
public:
    /// Returns once the server accepts tokens. An empty `program` is the one beside this executable.
    [[nodiscard]] static Result<std::unique_ptr<ServerProcess>> start(const std::string& program,
                                                                      const Address& listen, const Key& key,
                                                                      Bytes game,
                                                                      const std::string& record_folder = {});
    ServerProcess(const ServerProcess&) = delete;
    ServerProcess& operator=(const ServerProcess&) = delete;
    ~ServerProcess();

    [[nodiscard]] const Address& address() const { return address_; }

    /// So far.
    [[nodiscard]] ServerUsage usage() const;
    /// Ends the server. It is an error if it had ended by itself, or does not end cleanly.
    [[nodiscard]] Result<ServerUsage> stop();

private:
    ServerProcess() = default;

    Result<void> await_address();
    /// With the server's last words.
    [[nodiscard]] Error failure(const std::string& what) const;

    pid_t pid_ = -1;
    Descriptor output_, log_;
    Address address_;
};

}  // namespace hantei::sim
