#include "client-sim/match/match.hpp"

#include "client-sim/cheat/cheater.hpp"
#include "client-sim/match/bot.hpp"
#include "client-sim/match/foreign_bot.hpp"
#include "client-sim/match/witness.hpp"

namespace hantei::sim {

Match::Match(Run& run, std::uint32_t index) : stage_(run, index) {
    std::unique_ptr<Host> host;
    if (stage_.options.mode != Mode::standalone) host = std::make_unique<Host>(stage_);
    for (hantei_player id = 1; id <= stage_.options.players; ++id) {
        players_.push_back(make_player(id, host.get()));
        if (host) host->add_player(*players_.back());
    }
    host_ = host.get();
    keeper_ = host ? std::unique_ptr<Peer>(std::move(host)) : std::make_unique<Witness>(stage_);
    stage_.on_move = [this] {
        for (const auto& player : players_) {
            player->rejoin();
        }
    };
}

/// The one place that decides what a player's machine runs.
std::unique_ptr<Player> Match::make_player(hantei_player id, Host* host) {
    if (stage_.options.cheat != Cheat::none && id == 1) return make_cheater(stage_, id, host);
    if (stage_.options.foreign) return std::make_unique<ForeignBot>(stage_, id, *host);
    return std::make_unique<Bot>(stage_, id, host);
}

bool Match::can_start() const {
    return keeper_->has_joined() && absentees().size() < players_.size();
}

std::vector<const Peer*> Match::absentees() const {
    std::vector<const Peer*> absent;
    if (!keeper_->has_joined()) absent.push_back(keeper_.get());
    for (const auto& player : players_) {
        if (!player->has_joined()) absent.push_back(player.get());
    }
    return absent;
}

void Match::add_traffic(MatchTraffic& sum) const {
    for (const auto& player : players_) {
        sum.players += player->link().traffic();
        sum.hosts += {player->with_host.down, player->with_host.up};
    }
    if (stage_.options.mode == Mode::standalone) return;
    sum.hosts += keeper_->link().traffic();
    sum.hosts_with_server += keeper_->link().traffic();
}

void Match::cut_owner() {
    for (const auto& player : players_) {
        if (!player->owns_npcs()) continue;
        player->link().cut();
        stage_.ownerless_since = stage_.now();
    }
}

bool Match::is_settled() const {
    return stage_.ledger.is_empty() && stage_.dodge_meter.is_empty() &&
           std::all_of(players_.begin(), players_.end(),
                       [](auto& player) { return player->attacks_in_hand() == 0; });
}

void Match::close() {
    stage_.ledger.close();
    stage_.dodge_meter.close();
    if (host_ != nullptr && stage_.options.cheat != Cheat::none) host_->report_tallies();
    for (const auto& player : players_) {
        stage_.ledger.made_and_lost(player->attacks_in_hand());
    }
    for (const Peer* peer : absentees()) {
        ++stage_.run.report.unconnected;
        if (!peer->ending().empty()) stage_.run.report.unconnected_why = peer->ending();
    }
}

void Match::leave() {
    stage_.is_over = true;
    keeper_->leave();
    for (const auto& player : players_) {
        player->leave();
    }
}

}  // namespace hantei::sim
