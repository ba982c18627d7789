#include "tools/assets/fit/toml_tree.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <map>

#include "base/core/utf8.hpp"

namespace hantei {
namespace {

using Kind = TomlTree::Kind;

/// An array that would be longer than this gets a line for each item.
constexpr std::size_t max_array_bytes = 100;

std::string key_text(const std::string& key) {
    const auto is_bare = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '-';
    };
    return !key.empty() && std::all_of(key.begin(), key.end(), is_bare) ? key : toml_string(key);
}

std::string shortest_text(double value) {
    std::string digits = fmt::format("{:.9f}", value + 0.0);
    if (std::stod(digits) != value) return fmt::format("{}", value);
    digits.erase(digits.find_last_not_of('0') + 1);
    return digits.ends_with('.') ? digits.substr(0, digits.size() - 1) : digits;
}

std::string value_text(const toml::node& node) {
    if (const auto* text = node.as_string()) return toml_string(text->get());
    if (const auto* real = node.as_floating_point()) return shortest_text(real->get());
    if (const auto* whole = node.as_integer()) return fmt::format("{}", whole->get());
    if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
    std::string line, lines;
    if (const auto* array = node.as_array()) {
        for (const toml::node& item : *array) {
            line += (line.empty() ? "" : ", ") + value_text(item);
            lines += "  " + value_text(item) + ",\n";
        }
    }
    return line.size() > max_array_bytes ? "[\n" + lines + ']' : '[' + line + ']';
}

/// The lines of the text that a `TomlTree` spans, and those of each of its children.
struct Lines {
    std::size_t first = 0, last = 0;
    std::vector<Lines> children;
};

void convert(const toml::node& node, TomlTree& tree, Lines& lines) {
    lines = {node.source().begin.line, node.source().end.line};
    std::vector<std::pair<std::string, const toml::node*>> children;
    if (const auto* table = node.as_table()) {
        for (const auto& [key, value] : *table) {
            children.emplace_back(key.str(), &value);
        }
        std::stable_sort(children.begin(), children.end(), [](const auto& a, const auto& b) {
            return a.second->source().begin < b.second->source().begin;
        });
    } else if (node.is_array_of_tables()) {
        tree.kind = Kind::list;
        for (const toml::node& item : *node.as_array()) {
            children.emplace_back((*item.as_table())["name"].value_or(std::to_string(children.size())),
                                  &item);
        }
    } else {
        tree.kind = Kind::value;
        tree.text = value_text(node);
    }
    for (const auto& [key, child] : children) {
        convert(*child, tree.children.emplace_back(TomlTree{key}), lines.children.emplace_back());
    }
}

/// The places that a comment can be tied to, by line: those that `toml_text` starts a line for.
struct Anchors {
    std::map<std::size_t, TomlTree*> starts;
    /// For a comment above this line.
    std::map<std::size_t, std::vector<std::string>*> above;

    void add(TomlTree& tree, const Lines& lines) {
        starts.emplace(lines.first, &tree);
        above.emplace(lines.first, &tree.above);
    }

    void add_section(TomlTree& section, const Lines& lines) {
        add(section, lines);
        for (std::size_t i = 0; i < section.children.size(); ++i) {
            TomlTree& entry = section.children[i];
            add(entry, lines.children[i]);
            for (std::size_t k = 0; entry.kind == Kind::list && k < entry.children.size(); ++k) {
                add(entry.children[k], lines.children[i].children[k]);
            }
            if (entry.kind == Kind::list) above.emplace(lines.children[i].last, &entry.below);
        }
    }
};

/// Where the string that opens at `at` ends.
std::size_t skip_string(std::string_view text, std::size_t at) {
    const char quote = text[at];
    const std::size_t marks = text.substr(at, 3) == std::string(3, quote) ? 3 : 1;
    const std::string mark(marks, quote);
    for (at += marks; at < text.size() && text.substr(at, marks) != mark; ++at) {
        if (quote == '"' && text[at] == '\\') ++at;
    }
    return marks == 3 ? text.find_first_not_of(quote, at) : at + 1;
}

void attach_comments(std::string_view text, TomlTree& top, const Lines& lines) {
    Anchors anchors;
    for (std::size_t i = 0; i < top.children.size(); ++i) {
        TomlTree& child = top.children[i];
        if (child.kind != Kind::list) anchors.add_section(child, lines.children[i]);
        for (std::size_t k = 0; child.kind == Kind::list && k < child.children.size(); ++k) {
            anchors.add_section(child.children[k], lines.children[i].children[k]);
        }
    }
    std::size_t line = 1, counted_to = 0;
    for (std::size_t at = 0; (at = text.find_first_of("#\"'", at)) < text.size();) {
        if (text[at] != '#') {
            at = skip_string(text, at);
            continue;
        }
        line += static_cast<std::size_t>(std::count(text.begin() + counted_to, text.begin() + at, '\n'));
        counted_to = at;
        std::string comment(text.substr(at, text.find('\n', at) - at));
        at += comment.size();
        comment.erase(comment.find_last_not_of(" \t") + 1);
        const auto next = anchors.above.upper_bound(line);
        if (anchors.starts.contains(line)) {
            anchors.starts[line]->beside.push_back(comment);
        } else {
            (next == anchors.above.end() ? top.below : *next->second).push_back(comment);
        }
    }
}

std::string inline_text(const TomlTree& tree) {
    if (tree.kind == Kind::value) return tree.text;
    std::string items;
    for (const TomlTree& child : tree.children) {
        items += items.empty() ? "" : ", ";
        items +=
            tree.kind == Kind::table ? key_text(child.key) + " = " + inline_text(child) : inline_text(child);
    }
    return tree.kind == Kind::list ? '[' + items + ']' : items.empty() ? "{}" : "{ " + items + " }";
}

std::string comment_lines(const std::vector<std::string>& comments, std::string_view indent = "") {
    std::string text;
    for (const std::string& comment : comments) {
        text += fmt::format("{}{}\n", indent, comment);
    }
    return text;
}

std::string line_of(const TomlTree& tree, std::string_view indent, const std::string& text) {
    std::string line = fmt::format("{}{}{}", comment_lines(tree.above, indent), indent, text);
    for (const std::string& comment : tree.beside) {
        line += ' ' + comment;
    }
    return line + '\n';
}

std::string entry_text(const TomlTree& entry) {
    if (entry.kind != Kind::list) return line_of(entry, "", key_text(entry.key) + " = " + inline_text(entry));
    std::string text = line_of(entry, "", key_text(entry.key) + " = [");
    for (const TomlTree& item : entry.children) {
        text += line_of(item, "  ", inline_text(item) + ',');
    }
    return text + comment_lines(entry.below, "  ") + "]\n";
}

std::string section_text(const TomlTree& section, const std::string& header) {
    std::string text = '\n' + line_of(section, "", header);
    for (const TomlTree& entry : section.children) {
        text += entry_text(entry);
    }
    return text + comment_lines(section.below);
}

}  // namespace

const TomlTree* TomlTree::find(std::string_view name) const {
    const auto found = std::find_if(children.begin(), children.end(),
                                    [&](const TomlTree& child) { return child.key == name; });
    return found == children.end() ? nullptr : &*found;
}

TomlTree* TomlTree::find(std::string_view name) {
    return const_cast<TomlTree*>(std::as_const(*this).find(name));
}

TomlTree parse_toml_tree(std::string_view text) {
    TomlTree top;
    Lines lines;
    convert(toml::parse(text), top, lines);
    attach_comments(text, top, lines);
    return top;
}

std::string toml_text(const TomlTree& top) {
    std::string values, sections;
    for (const TomlTree& child : top.children) {
        if (child.kind == Kind::value) values += entry_text(child);
        if (child.kind == Kind::table) sections += section_text(child, '[' + key_text(child.key) + ']');
        for (std::size_t i = 0; child.kind == Kind::list && i < child.children.size(); ++i) {
            sections += section_text(child.children[i], "[[" + key_text(child.key) + "]]");
        }
        if (child.kind == Kind::list) sections += comment_lines(child.below);
    }
    return values + sections + comment_lines(top.below);
}

std::string toml_string(std::string_view text) {
    std::string out = "\"";
    for (const char c : one_line(text)) {
        if (c == '"' || c == '\\') out += '\\';
        out += c;
    }
    return out + '"';
}

}  // namespace hantei
