class_name HanteiVerdict
extends RefCounted
## A verdict or a prediction. The fields are those of hantei_verdict, with names in place of numbers.

## With [member player], it names the attack within the match.
var number: int
var player: int
var attacker: int
var weapon: String
## "pending", "hit", "miss", "blocked", "refused" or "unanswered".
var outcome: String
var reason: String
var contacts: Array[HanteiContact] = []
## The view time that the attack asked for, and the one that it was judged at.
var asked: int
var used: int
var clamped: bool
var inexact: bool
## On the final verdict of the player's own attack: it is not what was predicted.
var differs: bool
var disputed: bool
## This player had no part in the attack, and is told of its contacts only roughly.
var summary: bool
var tag: int
## The fields of hantei_values, with the weapon's own where the attack gave none.
var values: Dictionary
## In the first prediction of a ray or a projectile: the direction of each pellet, for tracers.
var pellets: Array


func _init(fields: Dictionary, game: HanteiGame) -> void:
	for key: String in fields:
		if key != "weapon" and key != "contacts":
			set(key, fields[key])
	weapon = game.weapons[fields.weapon]
	for contact: Dictionary in fields.contacts:
		contacts.append(HanteiContact.new(contact, game))


## False while a projectile, swing or hazard is live, and more verdicts will follow.
func is_final() -> bool:
	return outcome != "pending"


## The contacts with capsules that count.
func hits() -> Array[HanteiContact]:
	return contacts.filter(func(contact: HanteiContact) -> bool: return contact.hit)
