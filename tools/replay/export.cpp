#include "tools/replay/export.hpp"

#include <nlohmann/json.hpp>

#include "base/core/utf8.hpp"
#include "tools/replay/finding.hpp"
#include "tools/replay/words.hpp"

namespace hantei {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* columns[] = {"index",
                                   "id",
                                   "player",
                                   "number",
                                   "attacker",
                                   "weapon",
                                   "outcome",
                                   "reason",
                                   "clamped",
                                   "inexact",
                                   "disputed",
                                   "rtt_ms",
                                   "fire_s",
                                   "arrival_s",
                                   "asked_s",
                                   "used_s",
                                   "hits",
                                   "damage",
                                   "victim",
                                   "capsule",
                                   "group",
                                   "distance_m",
                                   "agreement",
                                   "recorded_outcome",
                                   "recorded_reason",
                                   "replayed_outcome",
                                   "replayed_reason",
                                   "solid_damage",
                                   "solid_entity",
                                   "solid_part",
                                   "parts_broken",
                                   "finding",
                                   "target",
                                   "target_player",
                                   "miss_m",
                                   "clamp_cause",
                                   "screen_outcome",
                                   "screen_victim",
                                   "utc",
                                   "origin_x",
                                   "origin_y",
                                   "origin_z",
                                   "aim_x",
                                   "aim_y",
                                   "aim_z",
                                   "tag",
                                   "credited",
                                   "charge_ms",
                                   "spread_degrees",
                                   "speed_mps",
                                   "range_m",
                                   "damage_scale",
                                   "play_rate",
                                   "cooldown_ms",
                                   "added_x",
                                   "added_y",
                                   "added_z",
                                   "player_name",
                                   "target_name",
                                   "inexact_cause",
                                   "target_withheld"};

std::string dump(const Json& json, int indent = -1) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json name_or_null(const std::string& name) {
    return name.empty() ? Json() : Json(name);
}

/// `start` is the time that the contact's delay counts from.
Json json_of(const TimedContact& ruled, MatchTime start, const Game& game) {
    const Contact& contact = ruled.contact;
    const Vec3 point = decode(contact.point);
    return {{"kind", name(contact.kind)},
            {"entity", static_cast<std::uint32_t>(contact.entity)},
            {"capsule", name_or_null(words::part_name(game, contact.rig, capsule_index(contact.part)))},
            {"part", name_or_null(words::part_name(game, contact.rig, contact.part))},
            {"group", name_or_null(words::group_name(game, contact.group))},
            {"material", name_or_null(words::material_name(game, contact.material))},
            {"pellet", contact.pellet},
            {"point", {point.x, point.y, point.z}},
            {"distance_m", contact.distance_m},
            {"delay_ms", game.rules.time.tick_rate.seconds(ruled.time - start) * 1000},
            {"damage", contact.damage},
            {"dealt", ruled.dealt},
            {"health", ruled.health},
            {"part_dealt", ruled.part.dealt},
            {"part_health", ruled.part.health},
            {"broke", ruled.part.has_broken()}};
}

Json json_of(const std::vector<Verdict>& verdicts, MatchTime start, const Game& game) {
    Json list = Json::array();
    for (const TimedContact& contact : contacts_of(verdicts)) {
        list.push_back(json_of(contact, start, game));
    }
    return list;
}

void add_hits(Json& row, const std::vector<Verdict>& verdicts, const Game& game) {
    std::vector<TimedContact> hits = contacts_of(verdicts);
    std::erase_if(hits, [](const RuledContact& ruled) { return !is_hit(ruled.contact.kind); });
    double damage = 0;
    for (const RuledContact& hit : hits) {
        damage += hit.contact.damage;
    }
    row["hits"] = hits.size();
    row["damage"] = damage;
    Json first = hits.empty() ? Json::object() : json_of(hits.front(), {}, game);
    row["victim"] = first["entity"];
    for (const char* key : {"capsule", "group", "distance_m"}) {
        row[key] = first[key];
    }
}

void add_solids(Json& row, const std::vector<Verdict>& verdicts, const Game& game) {
    Json first = Json::object();
    double damage = 0;
    std::size_t broken = 0;
    for (const TimedContact& ruled : contacts_of(verdicts)) {
        broken += ruled.part.has_broken() ? 1 : 0;
        if (!damages_solid(ruled.contact)) continue;
        if (first.empty()) first = json_of(ruled, {}, game);
        damage += ruled.contact.damage;
    }
    row["solid_damage"] = damage;
    row["solid_entity"] = first["entity"];
    row["solid_part"] = first["part"];
    row["parts_broken"] = broken;
}

Json id_or_null(EntityId entity) {
    return entity == EntityId::none ? Json() : Json(static_cast<std::uint32_t>(entity));
}

void add_analysis(Json& row, const AttackRecord& record) {
    const Finding finding = finding_of(record);
    const auto owner = record.label_of(target_of(record)).owner;
    const auto& aimed = record.aimed_at;
    const auto& screen = record.on_screen;
    const bool has_missed = (finding == Finding::near_miss || finding == Finding::miss) && aimed &&
                            !aimed->is_behind_obstacle && !is_about_blast(record);
    row["finding"] = name(finding);
    row["target"] = id_or_null(target_of(record));
    row["target_player"] = owner ? Json(static_cast<std::uint32_t>(*owner)) : Json();
    row["miss_m"] = has_missed && !record.shows_recorded() ? Json(aimed->approach.gap_m) : Json();
    row["clamp_cause"] = record.clamps.empty() ? Json() : Json(name(record.clamps.front().cause));
    row["screen_outcome"] = screen ? Json(name(screen->outcome)) : Json();
    row["screen_victim"] = screen && screen->hit ? id_or_null(screen->hit->entity) : Json();
}

void add_vector(Json& row, const std::string& prefix, const Vec3& vector) {
    row[prefix + "_x"] = vector.x;
    row[prefix + "_y"] = vector.y;
    row[prefix + "_z"] = vector.z;
}

/// The shortest decimal that reads back as the same float.
Json given(float value) {
    return value == AttackValues::not_given ? Json() : Json::parse(words::figure(value));
}

void add_values(Json& row, const VerdictHead& head) {
    // A spreadsheet or JavaScript would round a number of 64 bits.
    row["tag"] = std::to_string(head.tag);
    row["credited"] = head.is_credited();
    row["charge_ms"] = given(head.values.charge_ms);
    for (std::size_t value = 0; value < head.values.given.size(); ++value) {
        row[name(all_varied[value])] = given(head.values.given[value]);
    }
    add_vector(row, "added", head.values.velocity());
}

/// The values of `columns`.
Json row_of(const AttackRecord& record, const Game& game) {
    const VerdictHead head = last_head(record, record.shown()), replayed = last_head(record, record.replayed),
                      recorded = last_head(record, record.recorded);
    const Submit& submit = record.arrival.submit;
    const auto seconds = [&](MatchTime time) {
        return game.rules.time.tick_rate.seconds(time - MatchTime{});
    };
    const Inexact inexact = inexact_cause(record);
    Json row{{"index", record.index},
             {"id", to_string(record.id)},
             {"player", static_cast<std::uint32_t>(record.id.player)},
             {"number", record.id.number},
             {"attacker", static_cast<std::uint32_t>(head.attacker)},
             {"weapon", words::weapon_name(game, head.weapon)},
             {"outcome", name(head.outcome)},
             {"reason", name(head.reason)},
             {"clamped", head.clamped},
             {"inexact", inexact != Inexact::exact},
             {"disputed", head.disputed},
             {"rtt_ms", std::chrono::duration<double, std::milli>(submit.rtt()).count()},
             {"fire_s", seconds(submit.attack().fire)},
             {"arrival_s", seconds(record.arrival.time)},
             {"asked_s", seconds(head.asked)},
             {"used_s", seconds(start_of(record))}};
    add_hits(row, record.shown(), game);
    row["agreement"] = name(agreement(record));
    row["recorded_outcome"] = name(recorded.outcome);
    row["recorded_reason"] = name(recorded.reason);
    row["replayed_outcome"] = name(replayed.outcome);
    row["replayed_reason"] = name(replayed.reason);
    add_solids(row, record.shown(), game);
    add_analysis(row, record);
    row["utc"] = record.unix_s ? Json(words::date(*record.unix_s)) : Json();
    add_vector(row, "origin", decode(submit.attack().aim.origin));
    add_vector(row, "aim", decode(submit.attack().aim.direction));
    add_values(row, head);
    const BodyLabel target = record.label_of(target_of(record));
    row["player_name"] = name_or_null(record.player_name);
    row["target_name"] = name_or_null(target.name.empty() ? target.owner_name : target.name);
    row["inexact_cause"] = inexact == Inexact::exact ? Json() : Json(name(inexact));
    row["target_withheld"] = record.was_withheld(target.entity);
    return row;
}

}  // namespace

std::string json_line(const AttackRecord& record, const ReplayGames& games) {
    Json row = row_of(record, games.replayed);
    row["contacts"] = json_of(record.shown(), start_of(record), games.replayed);
    if (record.recorded != record.replayed)
        row["recorded_contacts"] = json_of(
            record.recorded, record.recorded.empty() ? MatchTime{} : record.recorded.front().head.used,
            games.recorded);
    return dump(row);
}

std::string csv_text(const std::string& text) {
    const std::string line = one_line(text);
    const std::size_t first = line.find_first_not_of(' ');
    const bool is_formula =
        first != std::string::npos && std::string_view("=+-@").find(line[first]) != std::string::npos;
    std::string field = is_formula ? "\"'" : "\"";
    for (const char c : line) {
        field.append(c == '"' ? 2 : 1, c);
    }
    return field + '"';
}

std::string csv_header() {
    std::string line;
    for (const char* column : columns) {
        line += (line.empty() ? "" : ",") + std::string(column);
    }
    return line + '\n';
}

std::string csv_row(const AttackRecord& record, const ReplayGames& games) {
    const Json row = row_of(record, games.replayed);
    std::string line;
    for (const char* column : columns) {
        const Json& value = row.at(column);
        if (!value.is_null()) line += value.is_string() ? csv_text(value.get<std::string>()) : value.dump();
        line += ',';
    }
    line.back() = '\n';
    return line;
}

std::string json_report(const Opening& opening, const ReplaySummary& summary) {
    return dump({{"verdicts", summary.verdicts},
                 {"changed", summary.changed},
                 {"unverified", summary.unverified},
                 {"unfinished", summary.unfinished},
                 {"identical", summary.is_identical()},
                 {"gaps", summary.gaps},
                 {"lost_chunks", summary.lost_chunks},
                 {"cut_short", summary.cut_short},
                 {"ticks", summary.ticks},
                 {"seconds", summary.seconds},
                 {"match", static_cast<std::uint64_t>(opening.match)},
                 {"began_unix_s", opening.began_unix_s},
                 {"judge_version", opening.judge},
                 {"excerpt", opening.is_excerpt}},
                2);
}

}  // namespace hantei
