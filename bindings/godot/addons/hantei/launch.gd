class_name HanteiLaunch
extends RefCounted
## An attack that the match has accepted. The fields are those of hantei_launch.

var number: int
var player: int
var attacker: int
var weapon: String
var origin: Vector3
var direction: Vector3
## The view time that it is judged from.
var time: int
var tag: int
## The fields of hantei_values, with the weapon's own where the attack gave none.
var values: Dictionary


func _init(fields: Dictionary, game: HanteiGame) -> void:
	for key: String in fields:
		if key != "weapon":
			set(key, fields[key])
	weapon = game.weapons[fields.weapon]
