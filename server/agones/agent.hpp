#pragma once

#include <condition_variable>

#include "server/runtime/service.hpp"

namespace hantei {

/// Reports health, state and the room count to the Agones sidecar, from its own thread. It retries forever,
/// and a failing sidecar never affects the matches.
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
