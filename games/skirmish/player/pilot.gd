class_name Pilot
extends Node3D
## Drives the hero from the keyboard and the mouse, with a camera over its shoulder.

const RADIANS_PER_PIXEL: float = 0.0025

var hero: Hero
var sight: Sight
var anatomy: Anatomy

var _camera := Camera3D.new()
var _arm := SpringArm3D.new()


func _ready() -> void:
	rotation = Vector3(-0.1, PI, 0)
	# The camera has to see past a broad character.
	var bulk: float = anatomy.capsules.map(func(capsule: Anatomy.Capsule) -> float: return capsule.radius).max()
	_arm.spring_length = 2.5 + bulk * 3
	_arm.margin = 0.2
	_arm.position = Vector3(0.25 + bulk * 1.2, 0.1 + bulk * 1.6, 0)
	_arm.rotation.y = 0.12
	_arm.collision_mask = Arena.LAYER
	_camera.rotation.y = -_arm.rotation.y
	_camera.fov = 60
	_arm.add_child(_camera)
	add_child(_arm)
	_take_mouse()


func _process(delta: float) -> void:
	position = hero.eye()
	_drive(delta)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		rotation.y -= event.screen_relative.x * RADIANS_PER_PIXEL
		rotation.x = clampf(rotation.x - event.screen_relative.y * RADIANS_PER_PIXEL, -1.2, 1.2)
	elif event is InputEventMouseButton and event.pressed:
		_take_mouse()


func _take_mouse() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _drive(_delta: float) -> void:
	var wanted := Vector3(_held(KEY_D) - _held(KEY_A), 0, _held(KEY_S) - _held(KEY_W))
	hero.heading = wanted.normalized().rotated(Vector3.UP, rotation.y)
	# The hero aims from its eye at what is under the crosshair, leaving out anything behind itself.
	var forward := -_camera.global_basis.z
	var start := _camera.global_position + forward * (forward.dot(hero.eye() - _camera.global_position) + 0.8)
	hero.aim = hero.eye().direction_to(sight.trace(start, forward).point)
	if _is_pressed(&"dodge"):
		hero.dodge()
	if _is_pressed(&"swing"):
		hero.swing()
	if _is_pressed(&"grenade"):
		hero.throw_grenade()
	if _is_pressed(&"fire"):
		hero.fire()


## A click that is shorter than a frame counts too.
static func _is_pressed(action: StringName) -> bool:
	return Input.is_action_pressed(action) or Input.is_action_just_pressed(action)


static func _held(key: Key) -> float:
	return float(Input.is_physical_key_pressed(key))
