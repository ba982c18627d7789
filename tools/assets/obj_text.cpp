#include "tools/assets/obj_text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <vector>

#include "base/text/plain_text.hpp"
#include "base/text/suggest.hpp"

namespace hantei {
namespace {

using Words = std::vector<std::string_view>;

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

template <typename Number>
std::optional<Number> parse(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    Number value{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
    return value;
}

class Rewriter {
public:
    /// Returns what is wrong with the statement, if anything.
    std::optional<std::string> add(Words words) {
        if (words.empty()) return std::nullopt;
        // 3ds Max writes names such as "Material #25".
        if (words[0] == "usemtl") return add_material(words);
        const auto is_comment = [](std::string_view word) { return word.starts_with('#'); };
        words.erase(std::find_if(words.begin(), words.end(), is_comment), words.end());
        if (words.empty()) return std::nullopt;
        if (words[0] == "v") return add_vertex(words);
        if (words[0] == "f") return add_face(words);
        const auto is_plain = [](char c) {
            return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
        };
        if (std::all_of(words[0].begin(), words[0].end(), is_plain)) return std::nullopt;
        return in_quotes(words[0]) + " is not an OBJ statement, such as v or f";
    }

    [[nodiscard]] bool has_faces() const { return has_faces_; }
    [[nodiscard]] std::string text() const { return "# The geometry alone.\n" + vertices_ + faces_; }

private:
    std::optional<std::string> add_material(const Words& words) {
        const std::string_view name = words.size() < 2
                                          ? "DefaultMaterial"
                                          : std::string_view(&words[1].front(), &words.back().back() + 1);
        faces_.append("usemtl ").append(name) += '\n';
        return std::nullopt;
    }

    std::optional<std::string> add_vertex(const Words& words) {
        if (words.size() < 4) return "a vertex needs three numbers; is the file cut short?";
        vertices_ += 'v';
        for (std::size_t i = 1; i <= 3; ++i) {
            // Some exporters follow the locale, and write a decimal comma.
            std::string word(words[i]);
            std::replace(word.begin(), word.end(), ',', '.');
            const auto value = parse<double>(word);
            if (!value || !(std::abs(*value) < 1e15)) return in_quotes(words[i]) + " is not a finite number";
            // However the number was spelt, Assimp is given the same digits.
            char digits[48];
            vertices_ += ' ';
            vertices_.append(
                digits, std::to_chars(digits, std::end(digits), *value, std::chars_format::fixed, 9).ptr);
        }
        vertices_ += '\n';
        ++vertex_count_;
        return std::nullopt;
    }

    std::optional<std::string> add_face(const Words& words) {
        if (words.size() < 4) return "a face needs three vertices; is the file cut short?";
        faces_ += 'f';
        for (std::size_t i = 1; i < words.size(); ++i) {
            const auto index = parse<std::int64_t>(words[i].substr(0, words[i].find('/')));
            if (!index || *index == 0 || *index > vertex_count_ || *index < -vertex_count_) {
                return in_quotes(words[i]) + " must be a vertex from 1 to " + std::to_string(vertex_count_);
            }
            faces_ += ' ' + std::to_string(*index < 0 ? vertex_count_ + 1 + *index : *index);
        }
        faces_ += '\n';
        has_faces_ = true;
        return std::nullopt;
    }

    std::string vertices_, faces_;
    std::int64_t vertex_count_ = 0;
    bool has_faces_ = false;
};

}  // namespace

Result<std::string> obj_geometry(std::string_view file, const std::string& path) {
    const auto text = plain_text(file);
    if (!text) return Error{path + ": " + text.error().message};
    Rewriter rewriter;
    std::size_t next_line = 1;
    for (std::string_view rest = *text; !rest.empty();) {
        const std::size_t line = next_line;
        const std::string statement = take_statement(rest, next_line);
        if (const auto fault = rewriter.add(split(statement))) {
            return Error{path + ':' + std::to_string(line) + ": " + *fault};
        }
    }
    if (!rewriter.has_faces()) return Error{path + ": has no faces; it is cut short or not an OBJ model"};
    return rewriter.text();
}

}  // namespace hantei
