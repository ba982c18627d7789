#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "base/text/plain_text.hpp"
#include "base/text/suggest.hpp"
#include "tools/assets/model/readers.hpp"
#include "tools/assets/model/triangulate.hpp"

namespace hantei {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::size_t max_face_corners = 4096;
constexpr std::string_view default_material = "DefaultMaterial";

/// Removes one statement from `text`, joining the lines that end in a backslash.
std::string take_statement(std::string_view& text, std::size_t& line_number) {
    std::string statement;
    for (bool more = true; more && !text.empty(); ++line_number) {
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        more = line.ends_with('\\') && line.find('#') == std::string_view::npos;
        statement.append(line.substr(0, line.size() - (more ? 1 : 0))) += ' ';
    }
    return statement;
}

Words split(std::string_view statement) {
    Words words;
    for (std::size_t at = 0; (at = statement.find_first_not_of(" \t", at)) != std::string_view::npos;) {
        words.push_back(statement.substr(at, statement.find_first_of(" \t", at) - at));
        at += words.back().size();
    }
    return words;
}

/// All after the keyword. A name may hold spaces and #: 3ds Max writes "Material #25".
std::string name_in(const Words& words) {
    return words.size() < 2 ? "" : std::string(&words[1].front(), &words.back().back() + 1);
}

template <typename Number>
std::optional<Number> parse(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    Number value{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
    return value;
}

class ObjReader {
public:
    /// The root's name is that of the one bone in a rig that is fitted to a file without objects.
    ObjReader() { model_.nodes.push_back({.name = "defaultobject", .is_named = false}); }

    Result<void> add(Words words) {
        if (words.empty()) return {};
        if (words[0] == "usemtl" || words[0] == "o" || words[0] == "g") {
            begin_part(words[0], name_in(words));
            return {};
        }
        const auto is_comment = [](std::string_view word) { return word.starts_with('#'); };
        words.erase(std::find_if(words.begin(), words.end(), is_comment), words.end());
        if (words.empty()) return {};
        if (words[0] == "v") return add_vertex(words);
        if (words[0] == "f") return add_face(words);
        const auto is_plain = [](char c) {
            return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
        };
        if (std::all_of(words[0].begin(), words[0].end(), is_plain)) return {};
        return Error{in_quotes(words[0]) + " is not an OBJ statement, such as v or f"};
    }

    Result<Model> finish() && {
        if (model_.meshes.empty()) return Error{"has no faces; it is cut short or not an OBJ model"};
        return std::move(model_);
    }

private:
    /// The faces that follow go into a new mesh. A group is a child of the object that it is in.
    void begin_part(std::string_view keyword, const std::string& name) {
        vertex_in_mesh_ = decltype(vertex_in_mesh_)();
        if (keyword == "usemtl") {
            material_ = name.empty() ? default_material : name;
            return;
        }
        model_.nodes.push_back(
            {.name = name, .parent = keyword == "g" ? object_ : 0, .is_named = !name.empty()});
        if (keyword == "o") object_ = static_cast<std::uint32_t>(model_.nodes.size() - 1);
    }

    Result<void> add_vertex(const Words& words) {
        if (words.size() < 4) return Error{"a vertex needs three numbers; is the file cut short?"};
        Vec3& point = points_.emplace_back();
        for (int i = 0; i < 3; ++i) {
            // Some exporters follow the locale, and write a decimal comma.
            std::string word(words[i + 1]);
            std::replace(word.begin(), word.end(), ',', '.');
            const auto value = parse<double>(word);
            if (!value || !(std::abs(*value) < 1e15))
                return Error{in_quotes(words[i + 1]) + " is not a finite number"};
            point[i] = *value;
        }
        return {};
    }

    Result<void> add_face(const Words& words) {
        if (words.size() < 4) return Error{"a face needs three vertices; is the file cut short?"};
        if (words.size() - 1 > max_face_corners)
            return Error{
                fmt::format("the limit is {} vertices in a face; export triangles", max_face_corners)};
        if (vertex_in_mesh_.empty()) {
            model_.instances.push_back({static_cast<std::uint32_t>(model_.nodes.size() - 1),
                                        static_cast<std::uint32_t>(model_.meshes.size())});
            model_.meshes.push_back({.material = material_});
        }
        ModelMesh& mesh = model_.meshes.back();
        const auto count = static_cast<std::int64_t>(points_.size());
        std::vector<std::uint32_t> vertices;
        std::vector<Vec3> corners;
        for (const std::string_view word : std::span(words).subspan(1)) {
            const auto index = parse<std::int64_t>(word.substr(0, word.find('/')));
            if (!index || *index == 0 || *index > count || *index < -count)
                return Error{fmt::format("{} must be a vertex from 1 to {}", in_quotes(word), count)};
            const std::int64_t point = *index < 0 ? count + *index : *index - 1;
            const auto [entry, is_new] =
                vertex_in_mesh_.try_emplace(point, static_cast<std::uint32_t>(mesh.vertices.size()));
            if (is_new) mesh.vertices.push_back({points_[point]});
            vertices.push_back(entry->second);
            corners.push_back(points_[point]);
        }
        for (const auto& [a, b, c] : triangulate(corners)) {
            mesh.triangles.push_back({vertices[a], vertices[b], vertices[c]});
        }
        return {};
    }

    Model model_;
    std::vector<Vec3> points_;
    std::string material_{default_material};
    /// The node of the last `o` statement.
    std::uint32_t object_ = 0;
    /// For each of `points_` that the current mesh uses, its index there.
    std::unordered_map<std::int64_t, std::uint32_t> vertex_in_mesh_;
};

}  // namespace

Result<Model> read_obj(std::string_view file) {
    const auto text = plain_text(file);
    if (!text) return text.error();
    ObjReader reader;
    std::size_t next_line = 1;
    for (std::string_view rest = *text; !rest.empty();) {
        const std::size_t line = next_line;
        const std::string statement = take_statement(rest, next_line);
        if (const auto added = reader.add(split(statement)); !added)
            return Error{fmt::format("{}: {}", line, added.error().message)};
    }
    return std::move(reader).finish();
}

}  // namespace hantei
