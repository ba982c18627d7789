#pragma once

#include <condition_variable>

#include "server/runtime/service.hpp"

namespace hantei {

/// Keeps Agones' sidecar informed, from a thread of its own, and never gives up on it. The matches go on
/// whatever the sidecar does.
class AgonesAgent {
public:
    AgonesAgent(Service& service, const Address& sidecar);
    /// Tells the sidecar that the server is shutting down.
    ~AgonesAgent();

private:
    void run();
    Result<void> round();
    Result<void> carry_out(const AgonesPolicy::Steps& steps);
    Result<void> call(const char* method, const char* path, const std::string& body = "{}") const;

    Service& service_;
    Address sidecar_;
    AgonesPolicy policy_;
    bool knows_address_ = false;

    std::mutex mutex_;
    std::condition_variable stop_requested_;
    bool is_stopping_ = false;
    std::thread thread_;
};

}  // namespace hantei
