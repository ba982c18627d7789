#include "client-sim/net/trace.hpp"
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <string>

#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

constexpr double max_round_trip_ms = 600'000;
constexpr double max_span_ms = 30 * 24 * 3600e3;

using Fields = std::vector<std::string_view>;

std::string_view trim(std::string_view text) {
    constexpr std::string_view padding = " \t\"";
    const std::size_t first = text.find_first_not_of(padding);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(padding) - first + 1);
}

/// With `keep_empty`, two separators in a row enclose a field, so that a missing value shifts no column.
Fields split(std::string_view text, std::string_view separators, bool keep_empty) {
    Fields fields;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
        const std::string_view field = text.substr(start, end - start);
        if (keep_empty || !field.empty()) fields.push_back(field);
        start = end + 1;
    }
    return fields;
}

/// A comma parts the columns only where nothing else does: "1000 1018 18,5" has a decimal comma.
Fields fields_of(std::string_view line) {
    Fields fields = split(line, ";|", true);
    if (fields.size() == 1) {
        fields = split(line, ",", true);
        const std::string_view first = trim(fields[0]);
        const bool is_spaced = first.find_first_of(" \t") != std::string_view::npos;
        const bool is_row = !first.empty() && std::isdigit(static_cast<unsigned char>(first[0])) != 0;
        if (fields.size() == 1 || (is_spaced && is_row)) fields = split(line, " \t", false);
    }
    std::transform(fields.begin(), fields.end(), fields.begin(), trim);
    return fields;
}

std::optional<double> number_in(const Fields& fields, std::size_t column) {
    if (column >= fields.size()) return std::nullopt;
    const std::string_view text = fields[column];
    double value = 0;
    const auto read = std::from_chars(text.data(), text.data() + text.size(), value);
    if (read.ec != std::errc{} || read.ptr != text.data() + text.size() || !std::isfinite(value)) {
        return std::nullopt;
    }
    return value;
}

std::optional<std::size_t> column_named(const Fields& header, std::initializer_list<std::string_view> names) {
    for (std::size_t column = 0; column < header.size(); ++column) {
        std::string name(header[column]);
        std::transform(name.begin(), name.end(), name.begin(),
                       [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
        const auto begins = [&](std::string_view start) { return name.starts_with(start); };
        if (std::any_of(names.begin(), names.end(), begins)) return column;
    }
    return std::nullopt;
}

struct Columns {
    std::size_t sent = 0, round_trip = 2;

    /// A title or a note names no column, and changes nothing.
    void read_header(Fields header) {
        // "delay (ms)" is one column, though a space parts it.
        std::erase_if(header, [](std::string_view name) { return name.starts_with('('); });
        const auto delay = column_named(header, {"delay", "rtt"});
        const auto time = column_named(header, {"pub_time", "time", "sent"});
        if (!delay) return;
        sent = time.value_or(0);
        round_trip = *delay;
    }
};

Error bad_value(std::size_t line, const Fields& fields, std::size_t column, const std::string& wanted) {
    const std::string found =
        column < fields.size() ? "is \"" + std::string(fields[column].substr(0, 40)) + '"' : "is missing";
    return {fmt::format("line {}: column {} {}, and should be {}", line, column + 1, found, wanted)};
}

struct Row {
    double sent_ms, round_trip_ms;
};

Result<std::vector<Row>> read_rows(std::string_view text) {
    const bool ends_lines_with_cr = text.find('\n') == std::string_view::npos;
    std::vector<Row> rows;
    Columns columns;
    std::size_t number = 0;
    for (std::string_view line : split(text, ends_lines_with_cr ? "\r" : "\n", true)) {
        ++number;
        line = line.substr(0, line.find_first_of("#\r\x1A"));
        if (line.find_first_not_of(" \t,;\"") == std::string_view::npos) continue;
        const Fields fields = fields_of(line);
        const auto sent = number_in(fields, columns.sent), delay = number_in(fields, columns.round_trip);
        if (rows.empty() && !sent && !delay) {
            columns.read_header(fields);
            continue;
        }
        if (!sent || (!rows.empty() && std::abs(*sent - rows[0].sent_ms) > max_span_ms)) {
            return bad_value(number, fields, columns.sent, "a time in ms within 30 days of the first");
        }
        if (!delay || *delay < 0 || *delay > max_round_trip_ms) {
            return bad_value(number, fields, columns.round_trip, "a round trip from 0 to 600000 ms, as 18.5");
        }
        rows.push_back({*sent, *delay});
    }
    return rows;
}

}  // namespace

Result<Trace> Trace::parse(std::string_view text) {
    auto read = read_rows(text);
    if (!read) return read.error();
    std::vector<Row>& rows = *read;
    // Probes are often logged as they return, which is not the order that they left in.
    std::stable_sort(rows.begin(), rows.end(), [](Row a, Row b) { return a.sent_ms < b.sent_ms; });
    if (rows.empty() || rows.back().sent_ms - rows.front().sent_ms < 1) {
        return Error{
            "a trace needs two or more rows, sent at different times: sent(ms) received(ms) delay(ms)"};
    }
    Trace trace;
    for (const Row& row : rows) {
        trace.probes_.push_back({from_ms(row.sent_ms - rows[0].sent_ms), from_ms(row.round_trip_ms)});
    }
    const Nanos span = trace.probes_.back().sent;
    trace.length_ = span + span / static_cast<std::int64_t>(rows.size() - 1);
    return trace;
}

Nanos Trace::round_trip_at(Nanos time) const {
    const auto after = std::upper_bound(probes_.begin(), probes_.end(), time % length_,
                                        [](Nanos at, Probe probe) { return at < probe.sent; });
    return std::prev(after)->round_trip;
}

}  // namespace hantei::sim
