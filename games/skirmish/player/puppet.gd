class_name Puppet
extends Node3D
## An enemy as the player sees it. The add-on places and poses it; this hides the limbs that are off.

signal limb_lost(where: Vector3)

## The scale that hides a bone and all below it.
const SEVERED_SCALE: float = 0.001

var body := HanteiBody.new()
var model: Node3D
var skeleton: Skeleton3D

var _anatomy: Anatomy
var _rifle: Node3D
var _severed: Array[int] = []
var _parts_off := PackedInt32Array()


func _init(cast: Cast, player: HanteiPlayer, entity: int) -> void:
	_anatomy = cast.anatomy
	model = cast.model_for(entity)
	model.visible = false
	skeleton = Models.skeleton_of(model)
	body.peer = player
	body.entity = entity
	body.placed.connect(_on_placed)
	model.add_child(body)
	add_child(model)
	if entity in Cast.BOTS:
		_rifle = Weapons.rifle()
		model.add_child(_rifle)


func is_target() -> bool:
	return model.visible and body.flags & HanteiBody.DEAD == 0


func _on_placed() -> void:
	if body.parts_off != _parts_off:
		_find_severed()
	for limb: int in _severed:
		skeleton.set_bone_pose_scale(limb, Vector3.ONE * SEVERED_SCALE)
	if _rifle != null:
		_rifle.visible = is_target()
		if _rifle.visible:
			Weapons.hold(_rifle, skeleton, _anatomy.hand, (model.global_basis * body.root_offset().basis).z)


func _find_severed() -> void:
	_parts_off = body.parts_off.duplicate()
	var before := _severed
	_severed = []
	for part: int in _parts_off:
		var limb := _anatomy.limb_of(part)
		if limb >= 0 and limb not in _severed:
			_severed.append(limb)
			if limb not in before:
				limb_lost.emit(skeleton.global_transform * skeleton.get_bone_global_pose(limb).origin)
