// The methods of HanteiNative, the one class that the library gives Godot. The add-on's nodes wrap it.
#pragma once

#include <chrono>
#include <memory>

#include "bindings/godot/native/variant.hpp"

namespace hantei::godot {

/// One HanteiNative: a game, and either a host or a client.
struct Peer {
    std::unique_ptr<hantei_game, decltype(&hantei_game_destroy)> game{nullptr, hantei_game_destroy};
    /// Datagrams that await `take_datagrams`. The host and the client add a farewell as they are destroyed.
    std::vector<std::pair<hantei_address, std::vector<uint8_t>>> outgoing;
    std::unique_ptr<hantei_host, decltype(&hantei_host_destroy)> host{nullptr, hantei_host_destroy};
    std::unique_ptr<hantei_client, decltype(&hantei_client_destroy)> client{nullptr, hantei_client_destroy};
};

using Arguments = std::span<const Variant>;

/// A method with no result of its own returns the C API's status. Any other returns that status, an int, in
/// place of its result when it fails.
struct Method {
    const char* name;
    size_t argument_count;
    Variant (*run)(Peer& peer, Arguments arguments);
};

std::span<const Method> match_methods();
std::span<const Method> combat_methods();
std::span<const Method> scene_methods();

inline int64_t now_ns() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace hantei::godot
