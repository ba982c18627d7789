#include "base/core/number_text.hpp"
#include "base/text/suggest.hpp"
#include "protocol/recording/stream.hpp"
#include "server/admin/call.hpp"

namespace hantei::admin {
namespace {

HttpResponse attachment(const std::string& name, HttpStream contents) {
    return {.content_type = "application/octet-stream",
            .stream = std::move(contents),
            .headers = {{"Content-Disposition", "attachment; filename=\"" + name + '"'}}};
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
    const auto read = [baked, rest = Bytes(baked->file)](MutableBytes buffer) mutable -> Result<std::size_t> {
        std::copy_n(rest.begin(), buffer.size(), buffer.begin());
        rest = rest.subspan(buffer.size());
        return buffer.size();
    };
    return attachment(hash_text(baked->game.hash) + ".hgame", {baked->file.size(), read});
}

HttpResponse list_recordings(const Call& call) {
    Json body{{"recordings", Json::array()}};
    const Archive* archive = call.service.archive();
    if (archive == nullptr) return json_response(body);
    for (const StoredFile& stored : recordings_in(call.service.settings().archive.folder)) {
        const std::string name = stored.path.filename();
        const std::size_t id_at = name.find('-') + 1;
        body["recordings"].push_back({{"name", name},
                                      {"match", name.substr(id_at, name.find('-', id_at) - id_at)},
                                      {"bytes", stored.whole_bytes}});
    }
    body["retention_s"] = archive->counts().retention_s.load();
    return json_response(body);
}

HttpResponse download_recording(const Call& call) {
    const std::string& folder = call.service.settings().archive.folder;
    const auto path = folder.empty() ? std::nullopt : find_recording(folder, call.id);
    if (!path) return http_error(404, "there is no recording " + in_quotes(call.id));
    auto stream = RecordingStream::open(*path);
    if (!stream) return http_error(500, stream.error().message);
    const std::uint64_t size = stream->size();
    return attachment(call.id, {size, [stream = *std::move(stream)](MutableBytes buffer) mutable {
                                    return stream.read(buffer);
                                }});
}

}  // namespace hantei::admin
