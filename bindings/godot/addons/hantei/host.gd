class_name HanteiHost
extends HanteiPeer
## The game server's side of a match. At the end of each physics tick it gives the pose of every [HanteiBody]
## whose peer it is. It sets the engine's physics rate to the game's tick_hz.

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
## [param values] is as for [method HanteiPlayer.attack].
func attack(attacker: int, weapon: String, origin: Vector3, direction: Vector3, values: Dictionary = {}) -> bool:
	var fields := _attack_fields(attacker, weapon, origin, direction, values)
	return not fields.is_empty() and _check(_native.host_attack(fields), [Status.NOT_READY])


## With the damage layer: 0 kills, and more than 0 revives.
func set_health(entity: int, health: float) -> bool:
	return _check(_native.set_health(entity, health))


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
