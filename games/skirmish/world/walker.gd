class_name Walker
extends CharacterBody3D
## An animated character that walks on the arena's floor. It faces +Z, and collides only with the level.

## Tilts the model about its feet.
var stance := Node3D.new()
var model: Node3D
var clip: String = "":
	set(value):
		if value != clip and _animation != null and _animation.has_animation(value):
			_animation.play(value, 0.15)
		clip = value

var _animation: AnimationPlayer
var _anatomy: Anatomy
var _eye: Vector3


func _init(cast: Cast, entity: int) -> void:
	model = cast.model_for(entity)
	_anatomy = cast.anatomy
	_animation = Models.animation_of(model)
	stance.add_child(model)
	add_child(stance)
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.position.y = 1.05
	add_child(shape)
	collision_layer = 0
	collision_mask = Arena.LAYER
	motion_mode = MOTION_MODE_FLOATING
	wall_min_slide_angle = 0.0
	axis_lock_linear_y = true


func _ready() -> void:
	_eye = to_local(Models.skeleton_of(model).to_global(_anatomy.eye))


func eye() -> Vector3:
	return to_global(_eye)


func walk(wanted: Vector3, gait: String) -> void:
	velocity = wanted
	move_and_slide()
	clip = gait if wanted.length() > 0.1 else "idle"


func turn_toward(direction: Vector3, delta: float) -> void:
	rotation.y = rotate_toward(rotation.y, atan2(direction.x, direction.z), 10.0 * delta)
