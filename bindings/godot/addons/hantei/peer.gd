@abstract
class_name HanteiPeer
extends Node
## What [HanteiHost] and [HanteiPlayer] share: the game, the connection, the events and the queries.

## The match has admitted this peer.
signal connected
## The connection has ended, or could not be made. Call [method join] again with a new token.
signal disconnected(ending: String)
signal launched(launch: HanteiLaunch)
## A live attack has any number that are pending, then one that is final.
signal judged(verdict: HanteiVerdict)
## Tells each [HanteiBody] to give its pose to a host, or to take it from a player.
signal _bodies_due

## In place of a time: a host's newest tick, or what a player's frame draws.
const NOW: int = -9223372036854775807 - 1

enum Status { OK, INVALID_ARGUMENT, BAD_DATA, NOT_FOUND, NOT_READY, COOLING_DOWN, FULL }
enum Event { CONNECTED = 1, DISCONNECTED = 2, VERDICT = 3, PREDICTION = 4, LAUNCH = 12 }

## The baked game. It is loaded when the node is ready, if the file exists.
@export_file("*.hgame") var game_file: String = "res://hantei/game.hgame"
## How long the server may be silent before the connection counts as lost.
@export var timeout_ms: int = 1500

## Null until a game is loaded.
var game: HanteiGame
## Set it before [method join] to add delay and loss.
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
func join(token: PackedByteArray) -> bool:
	if game == null:
		push_error("Hantei: there is no game to join with: game_file is '%s'" % game_file)
		return false
	if link != null:
		link.stop()
	return _check(_native.open(token, link != null, timeout_ms))


func leave() -> void:
	if game != null:
		_check(_native.close())


## The smoothed round trip to the server.
func rtt_ms() -> float:
	return _or(_native.connection(), {}).get("rtt_ms", 0.0)


## The bodies in the scene. A player has only those that are relevant to it.
func entities(time: int = NOW) -> PackedInt64Array:
	return _or(_native.entities(time), [])


## A body's root, eye, rig, life, flags, team and parts_off. It is empty if the body is not in the scene.
func describe(entity: int, time: int = NOW) -> Dictionary:
	return _or(_native.body(time, entity), {})


## A body's capsules in world space, by part. Each has the ends a and b, and a radius.
func capsules(entity: int, time: int = NOW) -> Array:
	return _or(_native.capsules(time, entity), [])


## A body's bones in root space, as transforms, in the rig's order.
func bones(entity: int, time: int = NOW) -> Array:
	return _or(_native.bones(time, entity), [])


## The point, normal, entity and part of the first thing between two points. It is empty if there is nothing.
func raycast(from: Vector3, to: Vector3, time: int = NOW) -> Dictionary:
	return _or(_native.raycast(time, from, to - from, from.distance_to(to)), {})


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
			judged.emit(HanteiVerdict.new(event.verdict, game))
		Event.LAUNCH:
			launched.emit(HanteiLaunch.new(event.launch, game))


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


## The library returns a status in place of a result that it does not have.
static func _or(result: Variant, otherwise: Variant) -> Variant:
	return result if typeof(result) == typeof(otherwise) else otherwise
