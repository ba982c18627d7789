#include <fmt/core.h>

#include <memory>

#include "base/core/utf8.hpp"
#include "base/os/files.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "shared/world/mesh_shells.hpp"
#include "tools/assets/even_keys.hpp"
#include "tools/assets/fit/import_clips.hpp"
#include "tools/assets/game_toml.hpp"
#include "tools/assets/import_mesh.hpp"
#include "tools/assets/level_bounds.hpp"
#include "tools/cli/inputs.hpp"
#include "tools/cli/subcommands.hpp"

namespace hantei {
namespace {

struct BakeOptions {
    std::string input;
    std::string output;
};

std::string default_output(const std::string& input) {
    constexpr std::string_view toml = ".toml";
    return input.substr(0, input.size() - (input.ends_with(toml) ? toml.size() : 0)) + ".hgame";
}

std::string counted(std::size_t count, const char* one, const char* many) {
    return fmt::format("{} {}", count, count == 1 ? one : many);
}

void print_summary(const std::string& path, const Game& game, std::size_t bytes) {
    const LevelShapes& level = game.level.shapes();
    fmt::print("{}: \"{}\", {}, {}, {}, {}, {}, {} bytes, hash {:016x}\n", one_line(path), game.name,
               counted(game.rigs.size(), "rig", "rigs"), counted(game.weapons.size(), "weapon", "weapons"),
               counted(level.planes.size(), "plane", "planes"), counted(level.boxes.size(), "box", "boxes"),
               counted(level.triangles.size(), "triangle", "triangles"), bytes,
               static_cast<std::uint64_t>(game.hash));
    if (const auto bounds = level_bounds(level)) fmt::print("Level: {}\n", bounds_text(*bounds));
}

void print_move(const BakedMove& move) {
    for (const BakedHitbox& hitbox : move.hitboxes) {
        const std::string name = fmt::format("{}, hitbox {}", move.weapon, hitbox.name);
        fmt::print("Move {}: {} keys, within {:.1f} mm of {}\n", name, hitbox.keys, hitbox.error_m * 1000,
                   move.clip);
        if (hitbox.error_m <= track_tolerance_m) continue;
        fmt::print(stderr,
                   "hantei: warning: move {}: at {:.0f} ms the clip jumps, or turns too sharply for {} keys, "
                   "and the "
                   "hitbox is {:.1f} mm off; shorten its window, or split it between hitboxes\n",
                   name, hitbox.error_at_s * 1000, max_track_keys, hitbox.error_m * 1000);
    }
}

/// A model of the level, and how many triangles it added.
using ImportedMesh = std::pair<std::string, std::size_t>;

void warn_of_holes(const std::vector<ImportedMesh>& meshes, const Game& game) {
    const auto is_pierceable = [&](MaterialIndex index) {
        return game.materials[index].resistance.has_value();
    };
    std::size_t first = 0;
    for (const auto& [path, count] : meshes) {
        if (const auto hole = find_hole(game.level, first, count, is_pierceable)) {
            fmt::print(
                stderr,
                "hantei: warning: {}: a pierceable mesh is not closed, near [{:.2f}, {:.2f}, {:.2f}]. A shot "
                "through an open part is charged for its whole bounding box; close the mesh, or give it a "
                "material without a resistance\n",
                one_line(path), hole->x, hole->y, hole->z);
        }
        first += count;
    }
}

Result<void> bake(const BakeOptions& options) {
    const std::string output = options.output.empty() ? default_output(options.input) : options.output;
    if (auto valid = check_not_input(output, options.input); !valid) return valid;
    std::vector<std::string> notes;
    std::vector<ImportedMesh> meshes;
    const auto import = [&](const std::string& path, const MeshPlacement& placement) {
        Result<Mesh> mesh = noting_importer(notes)(path, placement);
        if (mesh) meshes.emplace_back(path, mesh->triangles.size());
        return mesh;
    };
    const auto source = read_game_source(options.input, import, import_clips);
    if (!source) return source.error();
    const std::vector<std::uint8_t> baked = encode_game(source->game);
    // Loading it as the server will gives the hash, and proves the file before it is written.
    const auto game = decode_game(baked);
    if (!game) return Error{options.input + ": " + game.error().message};
    if (auto written = write_file(output, baked); !written) return written;
    print_summary(output, *game, baked.size());
    for (const std::string& note : notes) {
        fmt::print("{}\n", one_line(note));
    }
    for (const BakedMove& move : source->moves) {
        print_move(move);
    }
    warn_of_holes(meshes, *game);
    return {};
}

}  // namespace

void add_bake(Command& program) {
    const auto options = std::make_shared<BakeOptions>();
    Command command =
        program.subcommand("bake", "Turn a game.toml into the file that servers and clients load");
    command.text("game", "FILE", options->input, "The game.toml", Need::required);
    command.text("-o,--output", "FILE", options->output, "By default beside the input, as .hgame");
    command.action([options] { return bake(*options); });
}

}  // namespace hantei
