#include "base/text/toml_value.hpp"
#include <fmt/core.h>

#include <toml++/toml.h>

#include <algorithm>

#include "base/core/number_text.hpp"
#include "base/core/utf8.hpp"
#include "base/text/plain_text.hpp"
#include "base/text/suggest.hpp"

namespace hantei {
namespace {

struct Document {
    std::string path;
    toml::table top;
};

[[noreturn]] void fail_at(const std::string& path, std::size_t line, const std::string& message) {
    throw TomlMistake(one_line(fmt::format("{}:{}: {}", path, std::max<std::size_t>(line, 1), message)));
}

std::string_view line_of(std::string_view text, std::size_t line) {
    for (; line > 1 && text.find('\n') != std::string_view::npos; --line) {
        text.remove_prefix(text.find('\n') + 1);
    }
    text = text.substr(0, text.find('\n'));
    return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

/// Advice for the slips that the parser's own words do not explain.
std::string syntax_hint(std::string_view line) {
    const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
    if (has("\xE2\x80\x9C") || has("\xE2\x80\x9D")) return "; use straight quotes";
    if (has("\xC2\xA0")) return "; replace the no-break space with a space";
    if (has("\xE3\x80\x80")) return "; replace the full-width space with a space";
    if (has("\\")) return "; write paths with / or in 'single quotes'";
    if (has(" .") || has("-.") || has("=.") || has("[.")) return "; write 0.5, not .5";
    const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
    return std::all_of(line.begin(), line.end(), is_ascii) ? "" : "; a key that is not ASCII needs quotes";
}

void require_utf8_text(std::string_view text, const std::string& path) {
    const std::size_t valid = std::min(valid_utf8_bytes(text), text.find('\0'));
    if (valid == text.size()) return;
    if (text.starts_with("HGAME")) throw TomlMistake(one_line(path) + ": is a baked game already, not TOML");
    const auto line = static_cast<std::size_t>(std::count(text.begin(), text.begin() + valid, '\n')) + 1;
    fail_at(path, line, "this line is not UTF-8 text; save the file as UTF-8");
}

/// Where the string that opens at `at` ends.
std::size_t end_of_string(std::string_view text, std::size_t at) {
    const char quote = text[at];
    const std::string triple(3, quote);
    const std::string mark = text.substr(at).starts_with(triple) ? triple : std::string(1, quote);
    at += mark.size();
    while (at < text.size() && !text.substr(at).starts_with(mark)) {
        at += quote == '"' && text[at] == '\\' ? 2 : 1;
    }
    // The text of a long string may itself end in quotes.
    return std::min(mark == triple ? text.find_first_not_of(quote, at) : at + 1, text.size());
}

/// toml++ limits brackets to 256 deep, but not the dotted keys within each, and each dot costs it a stack
/// frame.
void require_shallow_keys(std::string_view text, const std::string& path) {
    constexpr std::size_t max_dots = 8;
    std::size_t dots = 0;
    for (std::size_t at = 0; at < text.size();) {
        const char c = text[at];
        if (c == '\n' || c == ',' || c == '=') dots = 0;
        if (c == '.' && ++dots > max_dots) {
            const auto line = static_cast<std::size_t>(std::count(text.begin(), text.begin() + at, '\n')) + 1;
            fail_at(path, line, fmt::format("the limit is {} dots in a key", max_dots));
        }
        if (c == '"' || c == '\'') {
            at = end_of_string(text, at);
        } else {
            at = c == '#' ? text.find('\n', at) : at + 1;
        }
    }
}

std::string joined(const std::string& above, std::string_view below) {
    const bool bare = above.empty() || below.empty() || below.starts_with('[');
    return above + (bare ? "" : ".") + std::string(below);
}

/// A value as a message shows it.
std::string shown(const toml::node& node) {
    if (const auto* text = node.as_string()) return "the text " + in_quotes(text->get());
    if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
    if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
    if (const auto* real = node.as_floating_point()) return number_text(real->get());
    if (const auto* array = node.as_array()) return fmt::format("a list of {}", array->size());
    return node.is_table() ? "a table" : "a date or a time";
}

}  // namespace

struct TomlValue::Node {
    std::shared_ptr<const Document> document;
    const toml::node* toml;
    std::string key;
};

TomlValue::TomlValue(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}

TomlValue TomlValue::parse(std::string_view file, const std::string& path) {
    const auto text = plain_text(file);
    if (!text) throw TomlMistake(one_line(path) + ": " + text.error().message);
    require_utf8_text(*text, path);
    require_shallow_keys(*text, path);
    try {
        const auto document = std::make_shared<const Document>(Document{path, toml::parse(*text)});
        return TomlValue({document, &document->top, ""});
    } catch (const toml::parse_error& error) {
        const std::size_t number = error.source().begin.line;
        const std::string_view line = line_of(*text, number);
        fail_at(path, number,
                in_quotes(line) + " is not TOML: " + std::string(error.description()) + syntax_hint(line));
    }
}

double TomlValue::number() const {
    const toml::node& node = *node_->toml;
    if (const auto* whole = node.as_integer()) return static_cast<double>(whole->get());
    const auto* real = node.as_floating_point();
    if (real == nullptr || !std::isfinite(real->get())) fail("must be a number, not " + shown(node));
    return real->get() + 0.0;
}

double TomlValue::number(double low, double high) const {
    const double value = number();
    if (value < low || value > high) fail(out_of_range(value, low, high));
    return value;
}

std::int64_t TomlValue::whole() const {
    const double value = number();
    if (value != std::floor(value)) fail("must be a whole number, not " + shown(*node_->toml));
    // Far beyond any limit, and within what both types hold exactly.
    constexpr double largest = 1e15;
    return static_cast<std::int64_t>(number(-largest, largest));
}

std::int64_t TomlValue::whole(std::int64_t low, std::int64_t high) const {
    static_cast<void>(number(static_cast<double>(low), static_cast<double>(high)));
    return whole();
}

bool TomlValue::boolean() const {
    const auto* flag = node_->toml->as_boolean();
    if (flag == nullptr) fail("must be true or false, not " + shown(*node_->toml));
    return flag->get();
}

std::string TomlValue::text() const {
    const auto* string = node_->toml->as_string();
    if (string == nullptr) fail("must be text in quotes, not " + shown(*node_->toml));
    return string->get();
}

std::size_t TomlValue::choice(const std::vector<std::string>& names, std::string_view what) const {
    const std::string name = text();
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end())
        fail("unknown " + std::string(what) + ' ' + in_quotes(name) + "; " + suggest(name, names));
    return static_cast<std::size_t>(found - names.begin());
}

std::string TomlValue::path() const {
    std::string relative = text();
    if (relative.empty()) fail("must name a file");
    if (std::any_of(relative.begin(), relative.end(), is_control)) {
        fail("holds a control character; write paths with / or in 'single quotes'");
    }
    std::replace(relative.begin(), relative.end(), '\\', '/');
    const std::string& own = node_->document->path;
    return relative.starts_with('/') ? relative : own.substr(0, own.rfind('/') + 1) + relative;
}

std::array<double, 3> TomlValue::triple(double low, double high) const {
    const std::vector<TomlValue> items = list();
    if (items.size() != 3) fail("must be three numbers, [x, y, z], not " + shown(*node_->toml));
    return {items[0].number(low, high), items[1].number(low, high), items[2].number(low, high)};
}

std::vector<TomlValue> TomlValue::list() const {
    const auto* array = node_->toml->as_array();
    if (array == nullptr) return {*this};
    std::vector<TomlValue> items;
    for (const toml::node& item : *array) {
        items.push_back(TomlValue({node_->document, &item, fmt::format("{}[{}]", node_->key, items.size())}));
    }
    return items;
}

std::vector<std::pair<std::string, TomlValue>> TomlValue::entries() const {
    const auto* table = node_->toml->as_table();
    if (table == nullptr) fail("must be one table of keys, not " + shown(*node_->toml));
    std::vector<std::pair<std::string, TomlValue>> found;
    for (const auto& [key, value] : *table) {
        found.emplace_back(key.str(), TomlValue({node_->document, &value, joined(node_->key, key.str())}));
    }
    std::sort(found.begin(), found.end(), [](const auto& a, const auto& b) {
        return a.second.node_->toml->source().begin < b.second.node_->toml->source().begin;
    });
    return found;
}

void TomlValue::fail(const std::string& message) const {
    fail("", message);
}

void TomlValue::fail(std::string_view key, const std::string& message) const {
    const toml::node* nearest = node_->toml;
    for (std::string_view rest = key; !rest.empty();) {
        const std::size_t end = std::min(rest.find_first_of(".[", 1), rest.size());
        const std::string_view step = rest.substr(0, end).substr(rest.starts_with('.') ? 1 : 0);
        rest.remove_prefix(end);
        if (step == "[0]" && !nearest->is_array()) continue;  // A list of one, written without brackets.
        const toml::node* below = nearest->at_path(step).node();
        if (below == nullptr) break;
        nearest = below;
    }
    const std::string name = joined(node_->key, key);
    fail_at(node_->document->path, nearest->source().begin.line,
            name.empty() ? message : name + ": " + message);
}

}  // namespace hantei
