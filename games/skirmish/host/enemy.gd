class_name Enemy
extends Fighter
## A bot, which circles the hero and shoots, or a zombie, which weaves up to the hero and claws.

const BOT_SPEED_MPS: float = 5.5
const ZOMBIE_SPEED_MPS: float = 2.4
const RESPAWN_S: float = 2.0

var target: Fighter

var _circling: float = 1.0
var _range_m: float = 8.0
var _until_attack_s: float = 2.0
var _dead_s: float = 0.0


func _ready() -> void:
	super()
	_spawn()


func _physics_process(delta: float) -> void:
	if not is_alive():
		_dead_s += delta
		stance.rotation.x = -minf(_dead_s * 4.0, PI / 2 - 0.1)
		if _dead_s > RESPAWN_S:
			_spawn()
		return
	_until_attack_s -= delta
	var toward := target.position - position
	if body.team == Cast.Team.BOTS:
		_circle(toward, delta)
	else:
		_shamble(toward, delta)


func die() -> void:
	body.flags |= HanteiBody.DEAD
	clip = "idle"


func _spawn() -> void:
	position = Vector3.BACK.rotated(Vector3.UP, randf() * TAU) * (Arena.REACH_M - 2)
	stance.rotation.x = 0
	_dead_s = 0
	_circling = [-1.0, 1.0].pick_random()
	_range_m = randf_range(5, 10)
	heal()
	body.respawn()


func _circle(toward: Vector3, delta: float) -> void:
	if randf() < delta * (3.0 if is_on_wall() else 0.2):
		_circling = -_circling
	var inward := clampf((toward.length() - _range_m) / 4, -0.7, 0.7)
	var heading := (toward.cross(Vector3.UP) * _circling + toward * inward).normalized()
	walk(velocity.move_toward(heading * BOT_SPEED_MPS, 30 * delta), "run")
	turn_toward(heading, delta)
	if _until_attack_s <= 0:
		_until_attack_s = randf_range(1.0, 2.5)
		var error := Vector3(randfn(0, 0.4), randfn(-0.3, 0.3), randfn(0, 0.4))
		(body.peer as HanteiHost).attack(body.entity, "bot_rifle", eye(), toward + error)


func _shamble(toward: Vector3, delta: float) -> void:
	if randf() < delta * 0.7:
		_circling = -_circling
	# It weaves on the way, and sidles round the hero once it is there.
	var wanted := toward.normalized().rotated(Vector3.UP, _circling * (0.9 if toward.length() > 1.2 else 1.7))
	for other: Node in get_parent().get_children():
		if other is Fighter and other != self and other.position.distance_to(position) < 1.0:
			wanted += other.position.direction_to(position) * (3.0 if other == target else 1.0)
	walk(wanted.limit_length() * ZOMBIE_SPEED_MPS * (1.0 if body.parts_off.is_empty() else 0.7), "walk")
	turn_toward(toward + wanted * toward.length(), delta * 0.4)
	if _until_attack_s <= 0 and toward.length() < 1.5:
		_until_attack_s = 1.3
		(body.peer as HanteiHost).attack(body.entity, "claw", eye(), toward + Vector3.DOWN * 0.2)
