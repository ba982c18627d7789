#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/core/result.hpp"
#include "shared/wire/token_claims.hpp"

namespace hantei {

/// A token's claims as a person asks for them, on a command line or over HTTP.
struct ClaimsRequest {
    static constexpr std::uint64_t unset = UINT64_MAX;

    std::uint64_t match = 1;
    /// By default 0 for the host and 1 for a player.
    std::uint64_t player = unset;
    std::uint64_t team = 0;
    std::string role = "player", deployment = "hosted";
    /// "1,5-9". By default a player's own number.
    std::string entities;
    /// "5-9".
    std::string shared;
    /// By default the game's first.
    std::string rig;
    bool no_rewind = false;
};

/// In the order of their enums.
[[nodiscard]] std::vector<std::string> role_names();
[[nodiscard]] std::vector<std::string> deployment_names();
[[nodiscard]] std::string name(Role role);
[[nodiscard]] std::string name(Deployment deployment);

/// An error names the field, with `prefix` before it.
[[nodiscard]] Result<TokenClaims> make_claims(const ClaimsRequest& request, const Game& game,
                                              const std::string& prefix);

}  // namespace hantei
