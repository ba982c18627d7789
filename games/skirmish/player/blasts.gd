class_name Blasts
extends Node
## Says when the player's frame reaches a grenade's explosion. Its prediction or its verdict tells of it, whichever
## comes first, and usually a little before the frame that shows the bodies at that instant.

signal exploded(number: int, centre: Vector3)

## As the grenade in game.toml.
const RADIUS_M: float = 4.0

var _player: HanteiPlayer
## The explosions that are still to be shown, by the attack's number.
var _coming: Dictionary[int, HanteiContact] = {}
## The attacks whose explosion is known, until their final verdict.
var _known: Dictionary[int, bool] = {}


func _init(player: HanteiPlayer) -> void:
	_player = player
	player.predicted.connect(_note)
	player.verdict_received.connect(_on_verdict_received)


func _process(_delta: float) -> void:
	for number: int in _coming.keys():
		if _coming[number].time <= _player.view_time:
			exploded.emit(number, _coming[number].point)
			_coming.erase(number)


func is_idle() -> bool:
	return _coming.is_empty()


func _on_verdict_received(verdict: HanteiVerdict) -> void:
	_note(verdict)
	if verdict.attacker == Cast.HERO and verdict.is_final():
		_known.erase(verdict.number)


func _note(verdict: HanteiVerdict) -> void:
	for contact: HanteiContact in verdict.contacts:
		if contact.kind == HanteiContact.Kind.EXPLODED and verdict.number not in _known:
			_known[verdict.number] = true
			_coming[verdict.number] = contact
