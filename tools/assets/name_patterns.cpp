#include "tools/assets/name_patterns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/core/utf8.hpp"
#include "base/text/suggest.hpp"

namespace hantei {
namespace {

bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

char lower(char c) {
    return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
}

}  // namespace

std::string lower_case(std::string_view name) {
    std::string text(name);
    std::transform(text.begin(), text.end(), text.begin(), lower);
    return text;
}

std::vector<std::string> words_of(std::string_view name) {
    name.remove_prefix(name.rfind(':') + 1);
    std::vector<std::string> words;
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (!is_lower(lower(name[i]))) continue;
        const char before = i == 0 ? ' ' : name[i - 1], after = i + 1 == name.size() ? ' ' : name[i + 1];
        if (!is_lower(lower(before)) || (is_upper(name[i]) && (is_lower(before) || is_lower(after)))) {
            words.emplace_back();
        }
        words.back() += lower(name[i]);
    }
    return words;
}

bool name_matches(std::string_view name, std::string_view pattern) {
    const auto same = [](char a, char b) { return lower(a) == lower(b); };
    const auto equal = [&](std::string_view a, std::string_view b) {
        return std::equal(a.begin(), a.end(), b.begin(), b.end(), same);
    };
    std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) return equal(name, pattern);
    if (!equal(name.substr(0, star), pattern.substr(0, star))) return false;
    name.remove_prefix(star);
    pattern.remove_prefix(star + 1);
    while ((star = pattern.find('*')) != std::string_view::npos) {
        const std::string_view piece = pattern.substr(0, star);
        const auto at = static_cast<std::size_t>(
            std::search(name.begin(), name.end(), piece.begin(), piece.end(), same) - name.begin());
        if (at + piece.size() > name.size()) return false;
        name.remove_prefix(at + piece.size());
        pattern.remove_prefix(star + 1);
    }
    return name.size() >= pattern.size() && equal(name.substr(name.size() - pattern.size()), pattern);
}

bool matches_any(std::string_view name, std::span<const std::string> patterns) {
    return std::any_of(patterns.begin(), patterns.end(),
                       [&](const std::string& pattern) { return name_matches(name, pattern); });
}

Result<void> check_patterns(std::span<const std::string> patterns, std::span<const std::string> names,
                            std::string_view what) {
    for (const std::string& pattern : patterns) {
        const auto matches = [&](const std::string& name) { return name_matches(name, pattern); };
        if (std::any_of(names.begin(), names.end(), matches)) continue;
        return Error{fmt::format("no {} is named {}; {}", what, in_quotes(pattern), suggest(pattern, names))};
    }
    return {};
}

std::string short_list(std::span<const std::string> names) {
    constexpr std::size_t max_listed = 12;
    std::string list;
    for (const std::string& name : names.first(std::min(names.size(), max_listed))) {
        list += (list.empty() ? "" : ", ") + one_line(name);
    }
    return names.size() > max_listed ? fmt::format("{} and {} more", list, names.size() - max_listed) : list;
}

}  // namespace hantei
