class_name HanteiContact
extends RefCounted
## One thing that an attack touched. The fields are those of hantei_attack_contact.

enum Kind {
	HIT, CROSSED, STOPPED, PIERCED, EXPLODED, SPLASHED, ENTERED, STAYED, LEFT, ABSORBED, BOUNCED, STUCK, RESTED, GUARDED
}

var kind: Kind
## Whether it is with a capsule that counts.
var hit: bool
## 0 for the level.
var entity: int
var life: int
## The capsule or box, as [method HanteiBody.set_part] numbers it.
var part: int
## The name of the hit group, or empty.
var group: String
var point: Vector3
var normal: Vector3
## In match time, as [method HanteiPeer.capsules] takes it.
var time: int
var damage: float
## With the damage layer: what the victim lost, what it has left, and whether the part broke.
var dealt: float
var health: float
var broke: bool


func _init(fields: Dictionary, game: HanteiGame) -> void:
	for key: String in fields:
		if key != "group":
			set(key, fields[key])
	if fields.group < game.groups.size():
		group = game.groups[fields.group]
