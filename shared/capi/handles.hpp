#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "shared/capi/hooks.hpp"

namespace hantei::capi {

/// The values are unlikely ones, so that a pointer to something else is unlikely to pass for a handle.
enum class Kind : std::uint64_t {
    destroyed = 0x9D3A'61C4'7B25'E800,
    game,
    client,
    host,
    connection,
    scene,
};

/// What an opaque pointer of the C API points to. It outlives its object, so a stale one can still be read.
struct Handle {
    Kind kind;
    void* object;
    const Hooks* hooks;
};

/// A game's hooks, and the handles of the game and of all that is made from it. Any thread may use it.
class Registry {
public:
    using Place = std::list<Handle>::iterator;

    /// How many stale handles are told from live ones. A client or a host has three.
    static constexpr std::size_t max_remembered = 3 * 1024;

    explicit Registry(const Hooks& hooks) : hooks_(hooks) {}

    [[nodiscard]] Place issue(Kind kind, void* object);
    void retire(Place place) noexcept;

private:
    Hooks hooks_;
    std::mutex mutex_;
    std::list<Handle> live_, retired_;
};

/// Says, for each opaque type, its `kind`, the `Object` behind it, and what to say of a `wrong` one.
template <typename Opaque>
struct HandleTraits;

/// An object's handle, which is live for as long as this member of the object.
template <typename Opaque>
class Issued {
public:
    Issued(std::shared_ptr<Registry> registry, typename HandleTraits<Opaque>::Object& object)
        : registry_(std::move(registry)), place_(registry_->issue(HandleTraits<Opaque>::kind, &object)) {}
    Issued(const Issued&) = delete;
    Issued& operator=(const Issued&) = delete;
    ~Issued() { registry_->retire(place_); }

    [[nodiscard]] Opaque* get() const { return reinterpret_cast<Opaque*>(&*place_); }
    [[nodiscard]] const std::shared_ptr<Registry>& registry() const { return registry_; }

private:
    std::shared_ptr<Registry> registry_;
    Registry::Place place_;
};

struct GameParts;
struct ClientParts;
struct HostParts;
struct Connection;
struct Scene;

template <>
struct HandleTraits<hantei_game> {
    using Object = GameParts;
    static constexpr Kind kind = Kind::game;
    static constexpr const char* wrong = "the handle is not a game";
};

template <>
struct HandleTraits<hantei_client> {
    using Object = ClientParts;
    static constexpr Kind kind = Kind::client;
    static constexpr const char* wrong = "the handle is not a client";
};

template <>
struct HandleTraits<hantei_host> {
    using Object = HostParts;
    static constexpr Kind kind = Kind::host;
    static constexpr const char* wrong = "the handle is not a host";
};

template <>
struct HandleTraits<hantei_connection> {
    using Object = Connection;
    static constexpr Kind kind = Kind::connection;
    static constexpr const char* wrong = "the handle is not a connection";
};

template <>
struct HandleTraits<hantei_scene> {
    using Object = Scene;
    static constexpr Kind kind = Kind::scene;
    static constexpr const char* wrong = "the handle is not a scene";
};

}  // namespace hantei::capi
