class_name HanteiBoneMap
extends RefCounted
## Converts between a Skeleton3D's poses and a rig's bones. The two may differ in their bones' axes and scale.

## The names of the rig's bones that the skeleton lacks. The map is of no use unless this is empty.
var missing := PackedStringArray()
## How far the skeleton's worst bone is from the rig's, at rest, in metres.
var error_m: float = 0.0

var _skeleton: Skeleton3D
## The skeleton's index for each of the rig's bones.
var _indexes := PackedInt32Array()
## For each of the rig's bones, its transform in the space of the skeleton's bone.
var _corrections: Array[Transform3D] = []
## What [method write] sets, parents first: a skeleton's bone, the rig's bone that places it, and their offset.
var _writes: Array[Dictionary] = []
var _character: Node3D
## From the character's space to the rig's root space.
var _model: Transform3D


func _init(character: Node3D, skeleton: Skeleton3D, game: HanteiGame, rig: int) -> void:
	var rig_bones: Array = game.rigs[rig].bones
	_model = game.rigs[rig].model
	_character = character
	_skeleton = skeleton
	_indexes = game.find_bones(rig, skeleton)
	for i: int in _indexes.size():
		if _indexes[i] < 0:
			missing.append(rig_bones[i].name)
	if not missing.is_empty():
		return
	for i: int in _indexes.size():
		error_m = maxf(error_m, _rest(_indexes[i]).origin.distance_to(rig_bones[i].rest.origin))
		_corrections.append(_rest(_indexes[i]).affine_inverse() * rig_bones[i].rest)
	for bone: int in skeleton.get_parentless_bones():
		_plan_writes(bone, false, rig_bones)


## The rig's bones in root space, as the skeleton is now.
func read() -> Array[Transform3D]:
	var to_root := _skeleton_to_root()
	var bones: Array[Transform3D] = []
	for i: int in _indexes.size():
		bones.append(to_root * _skeleton.get_bone_global_pose(_indexes[i]) * _corrections[i])
	return bones


## Poses the skeleton from the rig's bones in root space.
func write(bones: Array) -> void:
	var from_root := _skeleton_to_root().affine_inverse()
	for each: Dictionary in _writes:
		_skeleton.set_bone_global_pose(each.bone, from_root * bones[each.source] * each.offset)


func _skeleton_to_root() -> Transform3D:
	# Local transforms keep their precision far from the origin.
	var result := Transform3D.IDENTITY
	var node: Node = _skeleton
	while node != _character and node != null:
		if node is Node3D:
			result = (node as Node3D).transform * result
		node = node.get_parent()
	return _model * result


func _rest(bone: int) -> Transform3D:
	return _skeleton_to_root() * _skeleton.get_bone_global_rest(bone)


## A bone that the rig lacks rides on its parent. With no parent in the rig, as hips may be, it follows the
## nearest of the rig's bones below it.
func _plan_writes(bone: int, is_carried: bool, rig_bones: Array) -> void:
	var source := _indexes.find(bone) if is_carried else _nearest_in_rig(bone)
	if source >= 0:
		var offset: Transform3D = rig_bones[source].rest.affine_inverse() * _rest(bone)
		_writes.append({"bone": bone, "source": source, "offset": offset})
	for child: int in _skeleton.get_bone_children(bone):
		_plan_writes(child, is_carried or bone in _indexes, rig_bones)


func _nearest_in_rig(top: int) -> int:
	var queue: Array[int] = [top]
	while not queue.is_empty():
		var bone: int = queue.pop_front()
		if bone in _indexes:
			return _indexes.find(bone)
		queue.append_array(_skeleton.get_bone_children(bone))
	return -1
