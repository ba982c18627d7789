class_name Autopilot
extends Pilot
## Plays in place of a person. It runs in a ring, and shoots at any capsule of an enemy with an unsteady aim, so
## that many shots pass close to an outline. It also throws grenades, swings at what is near, and dodges.

const RING_M: float = 6.0
## How often it picks a bot, which shoots back, and not a zombie.
const BOT_SHARE: float = 0.8
## The standard deviation of its aim, on each axis, at the target.
const SCATTER_M: float = 0.1

var _target: Puppet
var _until_retarget_s: float = 0.0


func _take_mouse() -> void:
	pass


func _drive(delta: float) -> void:
	var ahead := atan2(hero.position.x, hero.position.z) + 0.6
	hero.heading = hero.position.direction_to(Vector3(sin(ahead), 0, cos(ahead)) * RING_M)
	_until_retarget_s -= delta
	if _until_retarget_s <= 0 or not _target.is_target():
		var team := Cast.BOTS if randf() < BOT_SHARE else Cast.ZOMBIES
		_target = sight.puppets.filter(func(puppet: Puppet) -> bool: return puppet.body.entity in team).pick_random()
		_until_retarget_s = 0.5
	var ends := sight.ends_of(_target, anatomy.capsules.pick_random())
	if not _target.is_target() or ends.is_empty():
		return
	var scatter := Vector3(randfn(0, SCATTER_M), randfn(0, SCATTER_M), randfn(0, SCATTER_M))
	hero.aim = hero.eye().direction_to(ends[0].lerp(ends[1], randf()) + scatter)
	rotation.y = lerp_angle(rotation.y, atan2(-hero.aim.x, -hero.aim.z), minf(delta * 8, 1))
	if sight.puppets.any(_is_within_reach):
		hero.swing()
	if randf() < delta / 2:
		hero.throw_grenade()
	elif randf() < delta / 8:
		hero.dodge()
	hero.fire()


func _is_within_reach(puppet: Puppet) -> bool:
	var toward := puppet.model.global_position - hero.global_position
	return puppet.is_target() and toward.length() < Swing.TIP_M + 0.3 and toward.dot(hero.aim) > 0
