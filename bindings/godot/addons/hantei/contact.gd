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
## The victim's rewound [member HanteiBody.flags]. With [constant HanteiBody.HIDDEN], the place and time say nothing.
var flags: int
## For a melee move, the index of its hitbox.
var pellet: int
## The capsule or box, as [method HanteiBody.switch_part] numbers it.
var part: int
## The names of the hit group and the material. Each may be empty.
var group: String
var material: String
var point: Vector3
var normal: Vector3
var distance: float
## In match time, as [method HanteiPeer.capsules] takes it.
var time: int
var damage: float
## With the damage layer: what the victim lost, what it and the part have left, and whether the part broke.
var dealt: float
var health: float
var part_health: float
var broke: bool


func _init(fields: Dictionary, game: HanteiGame) -> void:
	for key: String in fields:
		if key != "group" and key != "material":
			set(key, fields[key])
	if fields.group < game.groups.size():
		group = game.groups[fields.group]
	if fields.material < game.materials.size():
		material = game.materials[fields.material]
