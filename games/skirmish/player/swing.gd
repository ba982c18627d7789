class_name Swing
extends RefCounted
## One cut of the greatsword as it is drawn. Its figures are those of game.toml, so it is drawn where it is judged.

const DURATION_S: float = 0.35
const HALF_ARC_DEGREES: float = 80.0
const TIP_M: float = 2.2
const RADIUS_M: float = 0.1
const TURN_DEGREES_PER_S: float = 360.0
## The poses that [method advance] gives are at most this far apart: 8 cm at the tip.
const STEP_S: float = 0.004

var number: int
var pivot: Vector3
var aim: Vector3

var _age_s: float = 0.0


func _init(attack_number: int, origin: Vector3, direction: Vector3) -> void:
	number = attack_number
	pivot = origin
	aim = direction


func is_over() -> bool:
	return _age_s >= DURATION_S


## The sword's place. Its +Z runs along the blade.
func place() -> Transform3D:
	var angle := deg_to_rad(lerpf(-HALF_ARC_DEGREES, HALF_ARC_DEGREES, _age_s / DURATION_S))
	return Transform3D(Basis.looking_at(aim, Vector3.UP, true) * Basis(Vector3.UP, angle), pivot)


## Moves on by a frame, and returns the poses that the blade passes through, each as the ends of its axis.
func advance(delta: float, to_pivot: Vector3, wanted_aim: Vector3) -> Array[PackedVector3Array]:
	var from_pivot := pivot
	var from_aim := aim
	var from_age_s := _age_s
	var to_aim := aim.slerp(wanted_aim, minf(deg_to_rad(TURN_DEGREES_PER_S) * delta / aim.angle_to(wanted_aim), 1.0))
	var steps := maxi(ceili(delta / STEP_S), 1)
	var poses: Array[PackedVector3Array] = []
	for step: int in steps + 1:
		var fraction := float(step) / steps
		pivot = from_pivot.lerp(to_pivot, fraction)
		aim = from_aim.lerp(to_aim, fraction).normalized()
		_age_s = minf(from_age_s + delta * fraction, DURATION_S)
		poses.append(PackedVector3Array([pivot, place() * (Vector3.BACK * TIP_M)]))
		if is_over():
			break
	return poses
