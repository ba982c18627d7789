class_name HanteiGame
extends RefCounted
## The names and rigs of a baked game. Each list is in the order of game.toml.

## Tokens name the game by this.
var game_hash: int
var tick_hz: int
var weapons: PackedStringArray
var groups: PackedStringArray
## Each has a name, prop, parts (their names, by index), layers (each capsule's, as bits) and bones (each a name and a rest).
var rigs: Array[Dictionary] = []


func _init(fields: Dictionary) -> void:
	game_hash = fields.hash
	tick_hz = fields.tick_hz
	weapons = fields.weapons
	groups = fields.groups
	rigs.assign(fields.rigs)


## The index of a rig, or -1. An empty name is the first rig.
func find_rig(rig: String) -> int:
	return rigs.find_custom(func(each: Dictionary) -> bool: return rig.is_empty() or each.name == rig)
