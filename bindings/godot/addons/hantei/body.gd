class_name HanteiBody
extends Node
## Makes its parent, a Node3D, a body of the match.
##
## With a [HanteiHost] as its peer, it gives the parent's place and its skeleton's pose in each physics tick.
## With a [HanteiPlayer], it moves the parent and poses the skeleton as that player should see them, and hides
## the parent while the player does not have the body. The state below is then the host's, and is only to read.

## On a player: the character has been placed and posed for this frame.
signal placed

const DEAD: int = 1
const BLOCKING: int = 2
const INVULNERABLE: int = 4
const STALE: int = 8
## Only in [member HanteiContact.flags]: the contact's place is hidden from this player.
const HIDDEN: int = 16
## A skeleton at rest that is further than this from its rig is not the one that the rig was fitted to.
const MAX_REST_ERROR_M: float = 0.05

@export var peer: HanteiPeer:
	set(value):
		_unregister()
		peer = value
		_register()
## The game's own number for the body, from 1.
@export var entity: int = 1
## The name of a rig in the game. Empty is the first.
@export var rig: String = "":
	set(value):
		rig = value
		_bound_game = null
## By default the first below the parent. With none, the body keeps its rig's rest pose.
@export var skeleton: Skeleton3D
## 0 is no team.
@export_range(0, 255) var team: int = 0
## They are rewound with the pose. Bits 8 to 15 are the game's own.
@export_flags("Dead:1", "Blocking:2", "Invulnerable:4") var flags: int = 0

## The entity that this body rides or is carried by.
var parent_entity: int = 0
## One bit for each slot whose weapons the body holds.
var weapons: int = 0xFFFFFFFF
var life: int = 0
var parts_off := PackedInt32Array()

var _discontinuity: int = 0
var _bound_game: HanteiGame
## -1 if the game has no such rig, or the skeleton does not fit it.
var _rig_index: int = -1
var _bone_map: HanteiBoneMap
var _sample: Array[Transform3D] = []


func _enter_tree() -> void:
	_register()


func _exit_tree() -> void:
	_unregister()


## Call it when the character jumps to another place, so that nothing blends across the jump.
func teleport() -> void:
	_discontinuity = (_discontinuity + 1) % 256


## Begins a new life, with all parts on.
func respawn() -> void:
	life = (life + 1) % 65536
	flags &= ~DEAD
	parts_off.clear()
	teleport()


## The index of the rig's capsule or box of this name, or -1.
func find_part(part_name: String) -> int:
	return peer.game.rigs[_rig_index].parts.find(part_name) if _bind() else -1


## No attack meets a part that is off.
func switch_part(part: int, on: bool) -> void:
	parts_off.erase(part)
	if not on:
		parts_off.append(part)


## The rig's root in the parent's space. It is the identity for a character that stands on its origin and faces +Z.
func root_offset() -> Transform3D:
	return peer.game.rigs[_rig_index].model.affine_inverse() if _bind() else Transform3D.IDENTITY


func _register() -> void:
	if is_inside_tree() and peer != null:
		peer._bodies_due.connect(_synchronize)


func _unregister() -> void:
	if is_instance_valid(peer) and peer._bodies_due.is_connected(_synchronize):
		peer._bodies_due.disconnect(_synchronize)


func _character() -> Node3D:
	return get_parent() as Node3D


## Looks the rig and its bones up, once for each game, and returns whether the body can be used.
func _bind() -> bool:
	if peer == null or peer.game == null:
		return false
	if _bound_game != peer.game:
		_bound_game = peer.game
		_rig_index = peer.game.find_rig(rig)
		var fault := _map_bones()
		if not fault.is_empty():
			push_error("Hantei: entity %d: %s" % [entity, fault])
			_rig_index = -1
	return _rig_index >= 0


## Returns what is wrong, or an empty string.
func _map_bones() -> String:
	_bone_map = null
	_sample = []
	if _character() == null:
		return "the parent of a HanteiBody must be a Node3D"
	if _rig_index < 0:
		return "the game has no rig '%s'" % rig
	if skeleton == null:
		skeleton = _character().find_children("*", "Skeleton3D", true, false).pop_front()
	var info: Dictionary = peer.game.rigs[_rig_index]
	if skeleton == null or info.bones.is_empty():
		return ""
	_bone_map = HanteiBoneMap.new(_character(), skeleton, peer.game, _rig_index)
	if not _bone_map.missing.is_empty():
		return "its skeleton lacks bones of the rig '%s': %s" % [info.name, ", ".join(_bone_map.missing)]
	if _bone_map.error_m > MAX_REST_ERROR_M:
		return "its skeleton is %.2f m from the rig '%s' at rest; fit the rig again" % [_bone_map.error_m, info.name]
	if peer is HanteiHost:
		_follow_skeleton()
	else:
		for mixer: AnimationMixer in _mixers():
			mixer.active = false
	return ""


func _mixers() -> Array[Node]:
	return _character().find_children("*", "AnimationMixer", true, false)


## Moves animation into the physics tick, so that each tick has a new pose whatever the frame rate.
func _follow_skeleton() -> void:
	for mixer: AnimationMixer in _mixers():
		if mixer.callback_mode_process == AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_IDLE:
			mixer.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	if skeleton.modifier_callback_mode_process == Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_IDLE:
		skeleton.modifier_callback_mode_process = Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_PHYSICS
	# Only during this signal do the bones include modifiers, such as inverse kinematics and ragdolls.
	if not skeleton.skeleton_updated.is_connected(_take_sample):
		skeleton.skeleton_updated.connect(_take_sample)
	_take_sample()


func _take_sample() -> void:
	if _rig_index >= 0 and _bone_map != null:
		_sample = _bone_map.read()


func _synchronize() -> void:
	if not _bind():
		return
	if peer is HanteiHost:
		(peer as HanteiHost)._pose(_pose())
	else:
		_show()


## The pose as the library takes it.
func _pose() -> Dictionary:
	return {
		"entity": entity, "parent": parent_entity, "rig": _rig_index, "weapons": weapons, "life": life,
		"flags": flags, "discontinuity": _discontinuity, "team": team, "parts_off": parts_off, "bones": _sample,
		"root": _character().global_transform * root_offset(),
	}


func _show() -> void:
	var state := peer.body(entity)
	_character().visible = not state.is_empty()
	if state.is_empty():
		return
	parent_entity = state.parent
	weapons = state.weapons
	life = state.life
	flags = state.flags
	team = state.team
	parts_off = state.parts_off
	_character().global_transform = state.root * root_offset().affine_inverse()
	var bones := peer.bones(entity)
	if _bone_map != null and state.rig == _rig_index and not bones.is_empty():
		_bone_map.write(bones)
	placed.emit()
