#include "base/core/number_text.hpp"
#include "base/os/files.hpp"
#include "base/text/suggest.hpp"
#include "server/admin/call.hpp"

namespace hantei::admin {
namespace {

HttpResponse attachment(const std::string& name) {
    return {.content_type = "application/octet-stream",
            .headers = {{"Content-Disposition", "attachment; filename=\"" + name + '"'}}};
}

std::vector<StoredRecording> recordings_of(const Service& service) {
    const std::string& folder = service.settings().archive.folder;
    return folder.empty() ? std::vector<StoredRecording>() : recordings_in(folder);
}

}  // namespace

HttpResponse list_games(const Call& call) {
    Json games = Json::array();
    for (const GameCatalog::Entry& entry : call.service.games()) {
        const Game& game = entry.baked->game;
        games.push_back({{"hash", hash_text(game.hash)},
                         {"name", game.name},
                         {"bytes", entry.baked->file.size()},
                         {"current", entry.is_current}});
    }
    return json_response({{"games", games}});
}

HttpResponse download_game(const Call& call) {
    const auto hash = parse_whole(call.id, 16);
    const auto baked = hash ? call.service.find_game(GameHash{*hash}) : nullptr;
    if (!baked) return http_error(404, "there is no game " + in_quotes(call.id));
    HttpResponse response = attachment(hash_text(baked->game.hash) + ".hgame");
    response.body = as_text(baked->file);
    return response;
}

HttpResponse list_recordings(const Call& call) {
    Json recordings = Json::array();
    for (const StoredRecording& stored : recordings_of(call.service)) {
        const std::string name = stored.path.filename();
        const std::size_t id_at = name.find('-') + 1;
        recordings.push_back({{"name", name},
                              {"match", name.substr(id_at, name.find('-', id_at) - id_at)},
                              {"bytes", stored.bytes}});
    }
    return json_response({{"recordings", recordings}});
}

/// The requested name is only compared with the listing and never joined to a path, so it cannot escape the
/// folder.
HttpResponse download_recording(const Call& call) {
    for (const StoredRecording& stored : recordings_of(call.service)) {
        if (stored.path.filename() != call.id) continue;
        HttpResponse response = attachment(call.id);
        response.file = stored.path;
        return response;
    }
    return http_error(404, "there is no recording " + in_quotes(call.id));
}

}  // namespace hantei::admin
