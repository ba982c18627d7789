@abstract
class_name HanteiPeer
extends Node
## What [HanteiHost] and [HanteiPlayer] share: the game, the connection, the events and the queries.

## The match has admitted this peer.
signal connected
## The connection has ended, or could not be made. Call [method open_connection] again with a new token.
signal disconnected(ending: String)
signal launched(launch: HanteiLaunch)
## A live attack has any number that are pending, then one that is final.
signal verdict_received(verdict: HanteiVerdict)
## The machine's clock has jumped, and the library has made up for it.
signal clock_jumped
## The match could not deliver this many verdicts on other players' attacks in time.
signal verdicts_skipped(count: int)
## Tells each [HanteiBody] to give its pose to a host, or to take it from a player.
signal _bodies_due

## In place of a time: a host's newest tick, or what a player's frame draws.
const NOW: int = -9223372036854775807 - 1
## In place of a part: the body itself.
const NO_INDEX: int = 255
const _ANY_WEAPON: int = 0xFFFFFFFF

## A cancelled attack has no explosion, and a detonated one has. Only a host can interrupt a swing, beam or flame.
enum EndKind { CANCEL, DETONATE, INTERRUPT }
enum Status { OK, INVALID_ARGUMENT, BAD_DATA, NOT_FOUND, NOT_READY, COOLING_DOWN, FULL }
enum Event {
	CONNECTED = 1, DISCONNECTED, VERDICT, PREDICTION, CLOCK_JUMPED = 8, VERDICTS_SKIPPED, BODY_SHOWN, BODY_WITHHELD, LAUNCH
}

## The baked game. It is loaded when the node is ready, if the file exists.
@export_file("*.hgame") var game_file: String = "res://hantei/game.hgame"
## How long the server may be silent before the connection counts as lost.
@export var timeout_ms: int = 1500

## Null until a game is loaded.
var game: HanteiGame
## Set it before [method open_connection] to add delay and loss.
var link: HanteiLink:
	set(value):
		if link != null:
			link.stop()
		link = value

var _native := HanteiNative.new()


## Makes the library's host or client, and returns its status.
@abstract func _create() -> int


func _ready() -> void:
	if game == null and FileAccess.file_exists(game_file):
		load_game(FileAccess.get_file_as_bytes(game_file))


func _exit_tree() -> void:
	if link != null:
		link.stop()


## Loads a baked game from memory, and leaves any match.
func load_game(bytes: PackedByteArray) -> bool:
	var loaded: Variant = _native.load_game(bytes)
	if loaded is not Dictionary:
		return _check(loaded)
	game = HanteiGame.new(loaded)
	return _check(_create())


## Starts to connect with a token from the game's backend. [signal connected] or [signal disconnected] follows.
func open_connection(token: PackedByteArray) -> bool:
	if game == null:
		push_error("Hantei: there is no game to join with: game_file is '%s'" % game_file)
		return false
	if link != null:
		link.stop()
	return _check(_native.open(token, link != null, timeout_ms))


func close_connection() -> void:
	if game != null:
		_check(_native.close())


## The smoothed round trip to the server.
func rtt_ms() -> float:
	return _or(_native.connection(), {}).get("rtt_ms", 0.0)


## The bodies in the scene. A player has only those that are relevant to it.
func entities(time: int = NOW) -> PackedInt64Array:
	return _or(_native.entities(time), [])


## A body's root, eye, parent, rig, weapons, life, flags, team and parts_off. It is empty if the body is not in the scene.
func body(entity: int, time: int = NOW) -> Dictionary:
	return _or(_native.body(time, entity), {})


## A body's capsules in world space, by part. Each has the ends a and b, and a radius.
func capsules(entity: int, time: int = NOW) -> Array:
	return _or(_native.capsules(time, entity), [])


## A body's boxes in world space, in the rig's order. Each has a centre, a rotation and a size.
func boxes(entity: int, time: int = NOW) -> Array:
	return _or(_native.boxes(time, entity), [])


## A body's bones in root space, as transforms, in the rig's order.
func bones(entity: int, time: int = NOW) -> Array:
	return _or(_native.bones(time, entity), [])


## The point, normal, distance, entity and part of the first thing between two points. It is empty if there is nothing.
## [param filter] may have layers (as bits), ignore (an entity) and walls (false leaves out the level and boxes).
func raycast(from: Vector3, to: Vector3, filter: Dictionary = {}, time: int = NOW) -> Dictionary:
	return _or(_native.raycast(time, from, to - from, from.distance_to(to), filter), {})


## As [method raycast], for a moving capsule that has the ends a and b, and a radius.
func cast(capsule: Dictionary, motion: Vector3, filter: Dictionary = {}, time: int = NOW) -> Dictionary:
	return _or(_native.cast(time, capsule, motion, filter), {})


## A capsule's deepest overlap with each body and each piece of the level, deepest first. The distance is the depth.
func overlap(capsule: Dictionary, filter: Dictionary = {}, time: int = NOW) -> Array:
	return _or(_native.overlap(time, capsule, filter), [])


## As [method overlap], for a whole body against everything but itself.
func overlap_body(entity: int, filter: Dictionary = {}, time: int = NOW) -> Array:
	return _or(_native.overlap_body(time, entity, filter), [])


## The flight of a projectile if every body stayed where it is. Each point has a position and a time_ms.
func path(
	attacker: int, weapon: String, origin: Vector3, direction: Vector3, values: Dictionary = {}, time: int = NOW
) -> Array:
	var fields := _attack_fields(attacker, weapon, origin, direction, values)
	return [] if fields.is_empty() else _result(_native.path(time, fields), [])


## With the damage layer: the health of a body or of one of its parts. It is NAN if there is none.
func health(entity: int, part: int = NO_INDEX) -> float:
	return _result(_native.health(entity, part), NAN)


## The projectiles, swings and hazards to draw. Each has the fields of hantei_live_attack, with its weapon's name.
func live_attacks() -> Array:
	var attacks: Array = _or(_native.live_attacks(), [])
	for each: Dictionary in attacks:
		each.weapon = game.weapons[each.weapon]
	return attacks


## Ends the live attacks that match [param which], which may have a number, player, attacker and weapon.
## A player ends only its own.
func end(how: EndKind = EndKind.CANCEL, which: Dictionary = {}) -> bool:
	var fields := which.duplicate()
	if "weapon" in which:
		fields.weapon = _find_weapon(which.weapon)
		if fields.weapon < 0:
			return false
	return _check(_native.end(how, fields), [Status.NOT_FOUND, Status.NOT_READY, Status.FULL])


## Ends the cooldown of a weapon, or by default of all the body's. The host and the body's player must both call it.
func reset_cooldown(entity: int, weapon: String = "") -> bool:
	var index := _ANY_WEAPON if weapon.is_empty() else _find_weapon(weapon)
	return index >= 0 and _check(_native.reset_cooldown(entity, index), [Status.NOT_READY])


func _update() -> void:
	_pump()
	_check(_native.update())
	_pump()


func _pump() -> void:
	if link != null:
		link.pump(_native)


func _poll() -> void:
	var event: Variant = _native.poll()
	while event is Dictionary:
		_dispatch(event)
		event = _native.poll()


func _dispatch(event: Dictionary) -> void:
	match event.type:
		Event.CONNECTED:
			connected.emit()
		Event.DISCONNECTED:
			disconnected.emit(_native.connection().ending)
		Event.VERDICT:
			verdict_received.emit(HanteiVerdict.new(event.verdict, game))
		Event.LAUNCH:
			launched.emit(HanteiLaunch.new(event.launch, game))
		Event.CLOCK_JUMPED:
			clock_jumped.emit()
		Event.VERDICTS_SKIPPED:
			verdicts_skipped.emit(event.skipped)


## An attack as the library takes it. It is empty, with an error logged, if the game has no such weapon.
func _attack_fields(
	attacker: int, weapon: String, origin: Vector3, direction: Vector3, values: Dictionary
) -> Dictionary:
	var index := _find_weapon(weapon)
	if index < 0:
		return {}
	return {"attacker": attacker, "weapon": index, "origin": origin, "direction": direction, "values": values}


func _find_weapon(weapon: String) -> int:
	if game == null:
		return -1
	if weapon not in game.weapons:
		push_error("Hantei: the game has no weapon '%s'. It has: %s" % [weapon, ", ".join(game.weapons)])
	return game.weapons.find(weapon)


## Whether a status is OK. It logs any other, unless it is one of those expected.
## Null is a bad argument, which the library has logged.
func _check(status: Variant, expected: Array[int] = []) -> bool:
	if status != null and status != Status.OK and status not in expected:
		push_error("Hantei: " + _native.last_error())
	return status == Status.OK


## As [method _or], and logs a failure that is a mistake.
func _result(result: Variant, otherwise: Variant) -> Variant:
	if result is int:
		_check(result, [Status.NOT_FOUND, Status.NOT_READY])
	return _or(result, otherwise)


## The library returns a status in place of a result that it does not have.
static func _or(result: Variant, otherwise: Variant) -> Variant:
	return result if typeof(result) == typeof(otherwise) else otherwise
