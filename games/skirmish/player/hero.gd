class_name Hero
extends Walker
## The player's own character, which moves at once and attacks through the add-on. A pilot drives it.

signal shot(muzzle: Vector3, end: Vector3)

const SPEED_MPS: float = 5.0
const DODGE_SPEED_MPS: float = 9.0
const DODGE_S: float = 0.45
const DODGE_COOLDOWN_S: float = 0.9

## Where the hero wants to go, on the floor, with a length of at most 1.
var heading := Vector3.ZERO
## The unit direction of attacks, from the eye.
var aim := Vector3.BACK

var _player: HanteiPlayer
var _sight: Sight
var _tally: Tally
var _rifle := Weapons.rifle()
var _sword := Weapons.greatsword()
var _dodge_heading: Vector3
var _since_dodge_s: float = INF
## Null between swings.
var _swing: Swing


func _init(cast: Cast, player: HanteiPlayer, sight: Sight, tally: Tally) -> void:
	super(cast, Cast.HERO)
	_player = player
	_sight = sight
	_tally = tally
	add_child(_rifle)
	add_child(_sword)


func _process(delta: float) -> void:
	_since_dodge_s += delta
	walk(_dodge_heading * DODGE_SPEED_MPS if is_dodging() else heading * SPEED_MPS, "run")
	turn_toward(_dodge_heading if is_dodging() else aim, delta * 2)
	var roll := Basis(Vector3.RIGHT, TAU * minf(_since_dodge_s / DODGE_S, 1.0))
	var waist := Vector3.UP * 0.8
	stance.transform = Transform3D(roll, waist - roll * waist)

	_sword.visible = _swing != null
	_rifle.visible = not _sword.visible and not is_dodging()
	_point_rifle()
	if _swing != null:
		_tally.add_touched(_swing.number, _sight.cut_by(_swing.advance(delta, _chest(), aim), Swing.RADIUS_M))
		_player.steer(_swing.number, _swing.pivot, _swing.aim)
		_sword.global_transform = _swing.place()
		if _swing.is_over():
			_swing = null


func is_dodging() -> bool:
	return _since_dodge_s < DODGE_S


func dodge() -> void:
	if _since_dodge_s > DODGE_COOLDOWN_S:
		_since_dodge_s = 0
		_dodge_heading = heading.normalized() if heading else global_basis.z


func fire() -> void:
	var attack := _attack("rifle", eye(), aim)
	if attack != null:
		_point_rifle()
		shot.emit(_rifle.global_position + aim * 0.55, _tally.add_shot(attack, _sight, eye(), aim))


func throw_grenade() -> void:
	var attack := _attack("grenade", eye(), aim + Vector3.UP * 0.25)
	if attack != null:
		_tally.add_attack(attack)


func swing() -> void:
	var attack := _attack("greatsword", _chest(), aim)
	if attack != null:
		_tally.add_attack(attack)
		_swing = Swing.new(attack.number, _chest(), aim)


func _point_rifle() -> void:
	Weapons.hold(_rifle, Models.skeleton_of(model), _anatomy.hand, aim)


## The point that the greatsword swings about.
func _chest() -> Vector3:
	return eye().lerp(global_position, 0.25)


func _attack(weapon: String, origin: Vector3, direction: Vector3) -> HanteiVerdict:
	if is_dodging() or _swing != null:
		return null
	return _player.attack(Cast.HERO, weapon, origin, direction)
