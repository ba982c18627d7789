#include "shared/wire/grant.hpp"

#include "protocol/base/bytes.hpp"

namespace hantei {
namespace {

// A fixed layout, unlike the messages, so that a backend in any language can write it without FlatBuffers.
constexpr std::uint8_t grant_version = 1;
constexpr std::uint8_t no_rewind_flag = 1;

namespace at {
constexpr std::size_t version = 0, role = 1, deployment = 2, flags = 3, player = 4, match = 8, game = 16;
constexpr std::size_t rig = 24, team = 25, range_count = 26, shared = 32, ranges = 40;
}  // namespace at
constexpr std::size_t range_bytes = 8;

void store_range(std::uint8_t* to, const EntityRange& range) {
    store_little_endian(to, range.first);
    store_little_endian(to + 4, range.count);
}

EntityRange load_range(const std::uint8_t* from) {
    return {load_little_endian<std::uint32_t>(from), load_little_endian<std::uint32_t>(from + 4)};
}

bool is_valid(const EntityRange& range) {
    return range.first > 0 && range.count > 0 && range.count - 1 <= UINT32_MAX - range.first;
}

}  // namespace

const char* find_fault(const Grant& grant) {
    const bool has_shared = grant.shared.count > 0;
    if (grant.role < Role::host || grant.role > Role::observer) return "the role is unknown";
    if (grant.deployment < Deployment::hosted || grant.deployment > Deployment::standalone) {
        return "the deployment is unknown";
    }
    if ((grant.role == Role::host) != (grant.player == PlayerId::host)) {
        return "the host is player 0, and players and observers are numbered from 1";
    }
    if (grant.role == Role::host && grant.deployment == Deployment::standalone) {
        return "a standalone match has no host";
    }
    if (grant.role == Role::player && grant.deployment == Deployment::sidecar) {
        return "a sidecar's players go through the host and need no token";
    }
    if (grant.role != Role::player && (!grant.entities.empty() || has_shared))
        return "only a player owns entities";
    if (has_shared && grant.deployment != Deployment::standalone)
        return "only a standalone match has shared bodies";
    if (grant.entities.size() > max_owned_ranges) return "a token names at most 16 runs of entities";
    if (has_shared && !is_valid(grant.shared)) return "entities are numbered from 1 to 4294967295";
    for (const EntityRange& range : grant.entities) {
        if (!is_valid(range)) return "entities are numbered from 1 to 4294967295";
        if (range.overlaps(grant.shared)) return "a body is either the player's own or shared";
    }
    return nullptr;
}

GrantBytes encode_grant(const Grant& grant) {
    GrantBytes bytes{};
    bytes[at::version] = grant_version;
    bytes[at::role] = static_cast<std::uint8_t>(grant.role);
    bytes[at::deployment] = static_cast<std::uint8_t>(grant.deployment);
    bytes[at::flags] = grant.rewind ? 0 : no_rewind_flag;
    store_little_endian(&bytes[at::player], static_cast<std::uint32_t>(grant.player));
    store_little_endian(&bytes[at::match], static_cast<std::uint64_t>(grant.match));
    store_little_endian(&bytes[at::game], static_cast<std::uint64_t>(grant.game));
    bytes[at::rig] = grant.rig;
    bytes[at::team] = grant.team;
    bytes[at::range_count] = static_cast<std::uint8_t>(grant.entities.size());
    store_range(&bytes[at::shared], grant.shared);
    for (std::size_t i = 0; i < grant.entities.size(); ++i) {
        store_range(&bytes[at::ranges + i * range_bytes], grant.entities[i]);
    }
    return bytes;
}

std::optional<Grant> decode_grant(const GrantBytes& bytes) {
    if (bytes[at::version] != grant_version || bytes[at::range_count] > max_owned_ranges) return std::nullopt;
    Grant grant;
    grant.role = Role{bytes[at::role]};
    grant.deployment = Deployment{bytes[at::deployment]};
    grant.rewind = (bytes[at::flags] & no_rewind_flag) == 0;
    grant.player = PlayerId{load_little_endian<std::uint32_t>(&bytes[at::player])};
    grant.match = MatchId{load_little_endian<std::uint64_t>(&bytes[at::match])};
    grant.game = GameHash{load_little_endian<std::uint64_t>(&bytes[at::game])};
    grant.rig = bytes[at::rig];
    grant.team = bytes[at::team];
    grant.shared = load_range(&bytes[at::shared]);
    for (std::size_t i = 0; i < bytes[at::range_count]; ++i) {
        grant.entities.push_back(load_range(&bytes[at::ranges + i * range_bytes]));
    }
    if (find_fault(grant) != nullptr) return std::nullopt;
    return grant;
}

}  // namespace hantei
