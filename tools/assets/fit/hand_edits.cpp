#include "tools/assets/fit/hand_edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

namespace hantei {
namespace {

using Kind = TomlTree::Kind;

/// 32-bit FNV-1a. Stored rig files depend on it.
std::string checksum(std::string_view text) {
    std::uint32_t hash = 2'166'136'261;
    for (const char c : text) {
        hash = (hash ^ static_cast<unsigned char>(c)) * 16'777'619;
    }
    return fmt::format("{:08x}", hash);
}

/// Whether the path is in a table whose values are never the user's to keep.
bool follows_the_model(std::string_view path) {
    return path.starts_with("/model") || path.starts_with("/fit") || path.starts_with("/skeleton");
}

/// The keys that place a capsule or a box mean something only together, so they are kept or replaced as one.
std::string unit_of(const std::string& key) {
    constexpr std::array<std::string_view, 10> ends{"bone",          "from_m",      "to_bone", "to_m",
                                                    "centre_m",      "unity",       "size_m",  "yaw_degrees",
                                                    "pitch_degrees", "roll_degrees"};
    return std::find(ends.begin(), ends.end(), key) == ends.end() ? key : "ends";
}

/// For each unit of a table's values, a text that is the same whatever the order of the keys.
std::map<std::string, std::string> units_of(const TomlTree& table) {
    std::map<std::string, const TomlTree*> sorted;
    for (const TomlTree& child : table.children) {
        if (child.kind == Kind::value || unit_of(child.key) != child.key) sorted[child.key] = &child;
    }
    std::map<std::string, std::string> units;
    for (const auto& [key, child] : sorted) {
        units[unit_of(key)] += fmt::format("{}={};", key, child->text);
    }
    return units;
}

void add_checksums(const TomlTree& tree, const std::string& path, Checksums& sums) {
    for (const auto* comments : {&tree.above, &tree.beside, &tree.below}) {
        for (const std::string& comment : *comments) {
            sums.insert(checksum(comment));
        }
    }
    if (tree.kind == Kind::table && !follows_the_model(path)) {
        for (const auto& [unit, text] : units_of(tree)) {
            if (unit != "name" || path.empty()) sums.insert(checksum(path + text));
        }
    }
    for (const TomlTree& child : tree.children) {
        const std::string child_path = path + '/' + child.key;
        if (tree.kind == Kind::list) sums.insert(checksum(child_path));
        add_checksums(child, child_path, sums);
    }
}

std::string unquoted(const TomlTree* value) {
    std::string text;
    for (std::size_t i = 1; value != nullptr && i + 1 < value->text.size(); ++i) {
        text += value->text[value->text[i] == '\\' ? ++i : i];
    }
    return text;
}

class Merger {
public:
    explicit Merger(const Checksums& written) : written_(written) {}

    /// `fresh` is null where the new fit has nothing at this path.
    TomlTree merge(const TomlTree& earlier, const TomlTree* fresh, const std::string& path) {
        if (fresh != nullptr && fresh->kind == Kind::list && earlier.kind == Kind::table) {
            // A list of one, written without brackets.
            TomlTree list{earlier.key, Kind::list, "", {earlier}};
            list.children[0].key = unquoted(earlier.find("name"));
            return merge(list, fresh, path);
        }
        TomlTree merged =
            with_comments(earlier, fresh, fresh != nullptr && follows_the_model(path) ? *fresh : earlier);
        if (follows_the_model(path)) {
            carry_comments(earlier, merged, path);
        } else if (earlier.kind == Kind::list) {
            merge_items(earlier, fresh, path, merged);
        } else if (earlier.kind == Kind::table) {
            merge_keys(earlier, fresh, path, merged);
        }
        return merged;
    }

    std::vector<std::string> edits, added_bones;

private:
    [[nodiscard]] bool was_written(const std::string& text) const {
        return written_.contains(checksum(text));
    }

    void add_own_comments(const std::vector<std::string>& from, std::vector<std::string>& to) const {
        std::copy_if(from.begin(), from.end(), std::back_inserter(to),
                     [&](const std::string& comment) { return !was_written(comment); });
    }

    /// All of the user's comments in a part of the file that goes.
    void rescue_comments(const TomlTree& gone, std::vector<std::string>& to) const {
        for (const auto* comments : {&gone.above, &gone.beside, &gone.below}) {
            add_own_comments(*comments, to);
        }
        for (const TomlTree& child : gone.children) {
            rescue_comments(child, to);
        }
    }

    /// `tree` with the fresh comments, and then the user's.
    [[nodiscard]] TomlTree with_comments(const TomlTree& earlier, const TomlTree* fresh,
                                         TomlTree tree) const {
        for (const auto comments : {&TomlTree::above, &TomlTree::beside, &TomlTree::below}) {
            tree.*comments = fresh != nullptr ? fresh->*comments : std::vector<std::string>();
            add_own_comments(earlier.*comments, tree.*comments);
        }
        return tree;
    }

    void carry_comments(const TomlTree& earlier, TomlTree& merged, const std::string& path) {
        for (const TomlTree& child : earlier.children) {
            const std::string child_path = path + '/' + child.key;
            if (path == "/skeleton/bones" && !was_written(child_path)) added_bones.push_back(child.key);
            TomlTree* same = merged.find(child.key);
            if (same != nullptr) *same = merge(child, same, child_path);
            if (same == nullptr) rescue_comments(child, merged.below);
        }
    }

    void merge_keys(const TomlTree& earlier, const TomlTree* fresh, const std::string& path,
                    TomlTree& merged) {
        const std::map<std::string, std::string> units = units_of(earlier);
        const auto is_edited = [&](const std::string& key) {
            const auto unit = units.find(unit_of(key));
            return (key != "name" || path.empty()) &&
                   (unit == units.end() || !was_written(path + unit->second));
        };
        const auto note = [&](const std::string& key) {
            const std::string edit = path.empty() ? key : earlier.key + '.' + unit_of(key);
            if (std::find(edits.begin(), edits.end(), edit) == edits.end()) edits.push_back(edit);
        };
        merged.children.clear();
        for (std::size_t i = 0; fresh != nullptr && i < fresh->children.size(); ++i) {
            const TomlTree& child = fresh->children[i];
            const TomlTree* old = earlier.find(child.key);
            const std::string child_path = path + '/' + child.key;
            if (child.kind == Kind::list && (old == nullptr || old->kind == Kind::value)) {
                // A list that is missing or empty, such as the boxes before the first --box.
                merged.children.push_back(merge({child.key, Kind::list}, &child, child_path));
            } else if (old != nullptr && child.kind != Kind::value) {
                merged.children.push_back(merge(*old, &child, child_path));
            } else if (is_edited(child.key) && !follows_the_model(child_path)) {
                note(child.key);
                if (old != nullptr) merged.children.push_back(with_comments(*old, &child, *old));
            } else {
                merged.children.push_back(old != nullptr ? with_comments(*old, &child, child) : child);
            }
        }
        for (const TomlTree& child : earlier.children) {
            if (fresh != nullptr && fresh->find(child.key) != nullptr) continue;
            if (child.kind == Kind::list) {
                merged.children.push_back(merge(child, nullptr, path + '/' + child.key));
                continue;
            }
            if (is_edited(child.key)) note(child.key);
            if (is_edited(child.key) || fresh == nullptr)
                merged.children.push_back(with_comments(child, nullptr, child));
        }
    }

    /// The items stay in the user's order, and a new one follows the item that it follows in the fresh rig.
    void merge_items(const TomlTree& earlier, const TomlTree* fresh, const std::string& path,
                     TomlTree& merged) {
        merged.children.clear();
        for (const TomlTree& item : earlier.children) {
            const std::string item_path = path + '/' + item.key;
            if (!was_written(item_path)) {
                edits.push_back(item.key + " (added)");
                merged.children.push_back(with_comments(item, nullptr, item));
                continue;
            }
            const TomlTree* same = fresh != nullptr ? fresh->find(item.key) : nullptr;
            const std::size_t edits_before = edits.size();
            TomlTree kept = merge(item, same, item_path);
            if (same != nullptr || edits.size() > edits_before) {
                merged.children.push_back(std::move(kept));
            } else {
                rescue_comments(item, merged.below);
            }
        }
        std::ptrdiff_t at = 0;
        for (std::size_t i = 0; fresh != nullptr && i < fresh->children.size(); ++i) {
            const TomlTree& item = fresh->children[i];
            if (const TomlTree* present = merged.find(item.key)) {
                at = present - merged.children.data() + 1;
            } else if (was_written(path + '/' + item.key)) {
                edits.push_back(item.key + " (removed)");
            } else {
                merged.children.insert(merged.children.begin() + at++, item);
            }
        }
    }

    const Checksums& written_;
};

void add_bones(const TomlTree& tree, std::vector<std::string>& bones) {
    if (tree.kind == Kind::value && (tree.key == "bone" || tree.key == "to_bone"))
        bones.push_back(unquoted(&tree));
    for (const TomlTree& child : tree.children) {
        add_bones(child, bones);
    }
}

}  // namespace

Checksums checksums_of(const TomlTree& rig) {
    Checksums sums;
    add_checksums(rig, "", sums);
    return sums;
}

MergedRig keep_hand_edits(const TomlTree& earlier, const Checksums& written, const TomlTree& fresh) {
    Merger merger(written);
    MergedRig merged{merger.merge(earlier, &fresh, ""), merger.edits, merger.added_bones};
    add_bones(merged.rig, merged.bones);
    return merged;
}

}  // namespace hantei
