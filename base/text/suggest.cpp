#include "base/text/suggest.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/core/utf8.hpp"

namespace hantei {
namespace {

constexpr std::size_t max_shown_bytes = 100;
constexpr std::size_t max_listed = 20;

/// Lower case, with every separator an underscore.
std::string folded(std::string_view name) {
    std::string text(name.substr(0, max_shown_bytes));
    for (char& c : text) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
        if (c == '-' || c == ' ') c = '_';
    }
    return text;
}

/// How many insertions, deletions, substitutions and swaps of neighbours turn one into the other.
std::size_t edits(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(old);
        old.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

std::string_view without_unit(std::string_view name) {
    return name.substr(0, std::min(name.rfind('_'), name.find("_per_")));
}

/// "ally" is nearer to "allies" than to "all".
std::string with_y_as_ies(const std::string& name) {
    return name.ends_with('y') ? name.substr(0, name.size() - 1) + "ies" : name;
}

}  // namespace

std::optional<std::string> nearest_name(std::string_view given, std::span<const std::string> known) {
    const std::string typed = folded(given);
    std::optional<std::string> nearest;
    std::size_t least = std::max<std::size_t>(typed.size() / 3, 1) + 1;
    for (const std::string& name : known) {
        const std::string meant = folded(name);
        // A unit that is missing or wrong counts as one slip.
        const std::size_t distance = std::min({edits(typed, meant), edits(with_y_as_ies(typed), meant),
                                               edits(typed, without_unit(meant)) + 1,
                                               edits(without_unit(typed), without_unit(meant)) + 2});
        if (distance < least) {
            least = distance;
            nearest = name;
        }
    }
    return nearest;
}

std::string suggest(std::string_view given, std::span<const std::string> known) {
    if (const auto nearest = nearest_name(given, known)) return "did you mean " + in_quotes(*nearest) + '?';
    if (known.empty()) return "none is defined";
    std::string list = "the choices are ";
    for (std::size_t i = 0; i < std::min(known.size(), max_listed); ++i) {
        list += (i == 0 ? "" : ", ") + one_line(known[i]);
    }
    return known.size() > max_listed ? list + " and more" : list;
}

std::string in_quotes(std::string_view text) {
    return '"' + one_line(text.substr(0, max_shown_bytes)) + (text.size() > max_shown_bytes ? "...\"" : "\"");
}

}  // namespace hantei
