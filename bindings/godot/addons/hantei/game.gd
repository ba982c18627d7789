class_name HanteiGame
extends RefCounted
## The names, rigs and weapons of a baked game. Each list is in the order of game.toml.

enum WeaponKind { RAY, PROJECTILE, MELEE, HAZARD, EXPLOSION }
enum Targets { ENEMIES, ALLIES, ALL }

## Tokens name the game by this.
var game_hash: int
var tick_hz: int
var weapons: PackedStringArray
var groups: PackedStringArray
var layers: PackedStringArray
var materials: PackedStringArray
## Each has a name and prop, and:
## [br]model: the transform from the space of the character that it was fitted to, to its root space;
## [br]parts: their names, by index;
## [br]bones: each a name and a rest, in root space;
## [br]capsules: each a name, the ends a and b at rest, bone_a and bone_b (or -1), a radius, a group and layers (as bits).
var rigs: Array[Dictionary] = []

var _weapons_by_name: Dictionary[String, Dictionary] = {}


func _init(fields: Dictionary) -> void:
	game_hash = fields.hash
	tick_hz = fields.tick_hz
	for info: Dictionary in fields.weapons:
		weapons.append(info.name)
		_weapons_by_name[info.name] = info
	groups = fields.groups
	layers = fields.layers
	materials = fields.materials
	rigs.assign(fields.rigs)


## The fields of hantei_weapon_info, such as hit_stop_ms. It is empty if the game has no such weapon.
func weapon(weapon_name: String) -> Dictionary:
	return _weapons_by_name.get(weapon_name, {})


## The index of a rig, or -1. An empty name is the first rig.
func find_rig(rig: String) -> int:
	return rigs.find_custom(func(each: Dictionary) -> bool: return rig.is_empty() or each.name == rig)


## For each of a rig's bones, its index in a skeleton, or -1.
func find_bones(rig: int, skeleton: Skeleton3D) -> PackedInt32Array:
	return rigs[rig].bones.map(func(bone: Dictionary) -> int: return _find_bone(skeleton, bone.name))


## Godot's importer and exporter replace punctuation, and add a number to a name that a mesh has too.
func _find_bone(skeleton: Skeleton3D, bone_name: String) -> int:
	if skeleton.find_bone(bone_name) >= 0:
		return skeleton.find_bone(bone_name)
	for wanted: String in [bone_name, bone_name.trim_suffix("2")]:
		for bone: int in skeleton.get_bone_count():
			if skeleton.get_bone_name(bone).validate_node_name() == wanted.validate_node_name():
				return bone
	return -1
