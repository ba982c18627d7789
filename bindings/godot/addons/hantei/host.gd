class_name HanteiHost
extends HanteiPeer
## The game server's side of a match. At the end of each physics tick it gives the pose of every [HanteiBody]
## whose peer it is. It sets the engine's physics rate to the game's tick_hz.

## In place of a number of rounds.
const UNLIMITED: int = 0xFFFFFFFF

enum Relevance { BY_RULES, ALWAYS_RELEVANT, NEVER_RELEVANT }

## The match runs inside this node, with no server and no players: for tests and tools.
@export var embedded: bool = false

var _tick: int = 0
## The props that the match has, by entity.
var _props: Dictionary[int, bool] = {}


func _init() -> void:
	# The connection has to be kept up while the game is paused.
	process_mode = Node.PROCESS_MODE_ALWAYS


func _physics_process(_delta: float) -> void:
	if game != null:
		# A deferred call runs after every node's physics step, and after the skeletons' updates that those queue.
		_end_tick.call_deferred()


## An attack of the host's own, such as a bot's, on the newest tick. No cooldown or origin rule binds it.
## [param values] is as for [method HanteiPlayer.attack]. Its launch and verdicts name the player [param credit].
func attack(
	attacker: int, weapon: String, origin: Vector3, direction: Vector3, values: Dictionary = {}, credit: int = 0
) -> bool:
	var fields := _attack_fields(attacker, weapon, origin, direction, values)
	return not fields.is_empty() and _check(_native.host_attack(fields, credit), [Status.NOT_READY])


## With the damage layer: 0 kills, and more than 0 revives.
func set_health(entity: int, value: float) -> bool:
	return _check(_native.set_health(entity, value))


## For a part that its rig gives health: 0 breaks it, and more than 0 mends it.
func set_part_health(entity: int, part: int, value: float) -> bool:
	return _check(_native.set_part_health(entity, part, value))


## Narrows what the body's attacks may fill in, as in [code]{"speed_mps": [5, 8]}[/code].
func set_bounds(entity: int, weapon: String, bounds: Dictionary) -> bool:
	var index := _find_weapon(weapon)
	return index >= 0 and _check(_native.set_bounds(entity, index, bounds))


## Gives the body the weapon's own bounds again.
func clear_bounds(entity: int, weapon: String) -> bool:
	return set_bounds(entity, weapon, {})


## Each of a player's launches spends one round. Until it is set, it is [constant UNLIMITED].
func set_ammo(entity: int, weapon: String, rounds: int) -> bool:
	var index := _find_weapon(weapon)
	return index >= 0 and _check(_native.set_ammo(entity, index, rounds))


## Adds to what the match has, which counts the launches that the host has yet to hear of.
func add_ammo(entity: int, weapon: String, rounds: int) -> bool:
	var index := _find_weapon(weapon)
	return index >= 0 and _check(_native.add_ammo(entity, index, rounds))


## Overrides the game's relevance for one player and one body. Player 0 is every player that has no override.
func set_relevance(player: int, entity: int, relevance: Relevance) -> bool:
	return _check(_native.set_relevance(player, entity, relevance))


## A display name for the match's recording. Set it at [signal HanteiPeer.connected], as a new server has none.
func set_player_name(player: int, display_name: String) -> bool:
	return _check(_native.set_player_name(player, display_name))


## The same for a body. One without a name goes by its player's.
func set_body_name(entity: int, display_name: String) -> bool:
	return _check(_native.set_body_name(entity, display_name))


## Counts of a player's final verdicts: attacks, hits, clamped, disputed, and reasons by name.
func tally(player: int) -> Dictionary:
	return _or(_native.tally(player), {})


func _create() -> int:
	Engine.physics_ticks_per_second = game.tick_hz
	return _native.create_host(embedded)


func _end_tick() -> void:
	if is_inside_tree() and not get_tree().paused:
		_tick += 1
		if _check(_native.open_tick(_tick)):
			_pose_bodies()
			_check(_native.close_tick())
	_update()
	_poll()


func _pose_bodies() -> void:
	var before := _props
	_props = {}
	_bodies_due.emit()
	for entity: int in before:
		if entity not in _props:
			_check(_native.remove(entity), [Status.NOT_FOUND])


func _pose(pose: Dictionary) -> void:
	if _check(_native.pose(pose)) and game.rigs[pose.rig].prop:
		_props[pose.entity] = true
