#include "tools/assets/level_nodes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/core/number_text.hpp"
#include "tools/assets/name_patterns.hpp"

namespace hantei {
namespace {

/// A name in lower case, in two parts if it ends in a level of detail such as "_lod1".
std::pair<std::string, std::optional<std::uint64_t>> split_lod(std::string_view name) {
    const std::size_t suffix = name.rfind("_lod");
    const auto level = suffix == std::string_view::npos ? std::nullopt : parse_whole(name.substr(suffix + 4));
    return {std::string(level ? name.substr(0, suffix) : name), level};
}

/// Without the ".001" that Blender adds to the name of a copy.
std::string_view without_copy_number(std::string_view name) {
    const std::size_t dot = name.rfind('.');
    return dot != std::string_view::npos && parse_whole(name.substr(dot + 1)) ? name.substr(0, dot) : name;
}

/// Godot takes "-hint" or "_hint" at the end of a name, before any numbering, and "$hint" anywhere in it.
bool has_godot_hint(std::string_view name, std::initializer_list<const char*> hints) {
    const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789._ ") + 1);
    return std::any_of(hints.begin(), hints.end(), [&](const std::string& hint) {
        return stem.ends_with('-' + hint) || stem.ends_with('_' + hint) ||
               name.find('$' + hint) != std::string_view::npos;
    });
}

/// "Sky" and "SM_SkySphere" are, and "Sky_Bridge" is not.
bool is_sky(std::string_view name) {
    std::string letters;
    for (const std::string& word : words_of(name)) {
        if (word != "sm" && word != "bp" && word != "mesh") letters += word;
    }
    return letters == "sky" || letters == "skybox" || letters == "skydome" || letters == "skysphere";
}

/// What the engines read in the name of a mesh and in those of the nodes above it.
struct Marks {
    /// Its own name in lower case, without a level of detail.
    std::string stem;
    /// Of an Unreal collision mesh: what follows the prefix, which names the mesh that it stands in for.
    std::optional<std::string> collision_for;
    /// The name that its levels of detail share, and which of them it is.
    std::optional<std::pair<std::string, std::uint64_t>> lod;
    bool is_godot_collision = false, is_not_static = false, is_sky = false;
    /// "_col" may be short for column, so it is no proof that the file was made for Godot.
    bool proves_godot = false;

    /// `names` go from the mesh's own to the root's.
    explicit Marks(const std::vector<std::string_view>& names) : is_sky(hantei::is_sky(names[0])) {
        for (const std::string_view spelt : names) {
            const std::string lower = lower_case(spelt);
            const auto [name, level] = split_lod(without_copy_number(lower));
            if (level && !lod) lod.emplace(name, *level);
            if (stem.empty()) stem = name;
            is_not_static = is_not_static || has_godot_hint(lower, {"noimp", "vehicle", "wheel"});
        }
        const std::string own = lower_case(names[0]);
        is_not_static = is_not_static || has_godot_hint(own, {"navmesh", "occonly", "rigid"});
        is_godot_collision = has_godot_hint(own, {"col", "colonly", "convcol", "convcolonly"});
        proves_godot = is_godot_collision && !without_copy_number(own).ends_with("_col");
        for (const char* prefix : {"ucx_", "ubx_", "ucp_", "usp_", "mcdcx_"}) {
            if (own.starts_with(prefix))
                collision_for = stem.substr(std::min(own.find('_') + 1, stem.size()));
        }
    }
};

/// What the conventions say of a mesh depends on the other meshes of its file.
class Conventions {
public:
    void add(const Marks& marks) {
        if (marks.is_not_static) return;
        is_for_godot_ = is_for_godot_ || marks.proves_godot;
        if (marks.collision_for) {
            collision_names_.push_back(*marks.collision_for);
            return;
        }
        render_names_.insert(marks.stem);
        // Beside Wall_LOD1, a plain Wall is level 0.
        const auto lod = marks.lod.value_or(std::pair{marks.stem, std::uint64_t{0}});
        std::uint64_t& finest = finest_lods_.insert(lod).first->second;
        finest = std::min(finest, lod.second);
    }

    /// Call it after the last `add`. UCX_Wall_01 belongs to Wall_01 if there is one, and else to Wall.
    void match_collision_meshes() {
        for (const std::string& name : collision_names_) {
            const std::size_t bar = name.rfind('_');
            const bool is_numbered = bar != std::string::npos && parse_whole(name.substr(bar + 1));
            replaced_.insert(
                split_lod(is_numbered && !render_names_.contains(name) ? name.substr(0, bar) : name).first);
        }
    }

    [[nodiscard]] std::optional<Omission> omission(const Marks& marks) const {
        if (marks.is_not_static) return Omission::not_static;
        if (marks.collision_for || marks.is_godot_collision) return std::nullopt;
        if (replaced_.contains(marks.stem)) return Omission::has_collision_mesh;
        if (marks.lod && marks.lod->second > finest_lods_.at(marks.lod->first)) return Omission::coarser_lod;
        if (marks.is_sky) return Omission::sky;
        return is_for_godot_ ? std::optional(Omission::no_collision_suffix) : std::nullopt;
    }

private:
    bool is_for_godot_ = false;
    std::vector<std::string> collision_names_;
    std::set<std::string> render_names_, replaced_;
    std::map<std::string, std::uint64_t> finest_lods_;
};

/// The instance's own name, then those of the nearest nodes above it.
std::vector<std::string_view> names_upward(const Model& model, const MeshInstance& instance) {
    // Far deeper than any level's hierarchy. It keeps a file of one long chain from taking quadratic time.
    constexpr std::size_t max_depth = 256;
    std::vector<std::string_view> names{name_of(model, instance)};
    for (std::uint32_t at = model.nodes[instance.node].parent; at != no_parent && names.size() < max_depth;
         at = model.nodes[at].parent) {
        if (model.nodes[at].is_named) names.emplace_back(model.nodes[at].name);
    }
    return names;
}

bool any_matches(const std::vector<std::string_view>& names, const std::vector<std::string>& patterns) {
    return std::any_of(names.begin(), names.end(),
                       [&](std::string_view name) { return matches_any(name, patterns); });
}

}  // namespace

Result<std::vector<std::optional<Omission>>> choose_level_nodes(const Model& model,
                                                                const NodeChoice& choice) {
    std::vector<std::optional<Omission>> omissions(model.instances.size());
    // The instances that no pattern decides.
    std::vector<std::pair<std::size_t, Marks>> undecided;
    std::set<std::string_view> known;
    Conventions conventions;
    for (std::size_t i = 0; i < omissions.size(); ++i) {
        const std::vector<std::string_view> names = names_upward(model, model.instances[i]);
        known.insert(names.begin(), names.end());
        const bool is_kept = any_matches(names, choice.keep);
        if (!is_kept && (any_matches(names, choice.leave_out) ||
                         (!choice.only.empty() && !any_matches(names, choice.only)))) {
            omissions[i] = Omission::by_pattern;
        } else if (choice.conventions) {
            Marks marks(names);
            conventions.add(marks);
            if (!is_kept) undecided.emplace_back(i, std::move(marks));
        }
    }
    const std::vector<std::string> names(known.begin(), known.end());
    for (const auto* patterns : {&choice.only, &choice.leave_out, &choice.keep}) {
        if (const auto checked = check_patterns(*patterns, names, "node with a mesh"); !checked)
            return checked.error();
    }
    conventions.match_collision_meshes();
    for (const auto& [i, marks] : undecided) {
        omissions[i] = conventions.omission(marks);
    }
    return omissions;
}

std::string_view explain(Omission why) {
    switch (why) {
        case Omission::by_pattern: return "by `only` or `leave_out`";
        case Omission::has_collision_mesh: return "replaced by a collision mesh such as UCX_";
        case Omission::no_collision_suffix: return "no -col suffix, in a file that uses Godot's";
        case Omission::not_static: return "marked for Godot as no static collision";
        case Omission::coarser_lod: return "a coarser level of detail";
        case Omission::sky: break;
    }
    return "sky";
}

}  // namespace hantei
