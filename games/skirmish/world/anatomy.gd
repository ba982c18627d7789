class_name Anatomy
extends RefCounted
## The capsules of the character's rig, on the bones of Godot's skeleton, and the limbs that they form.


class Capsule:
	var group: String
	var radius: float
	## For each end, the skeleton's bone and a point along that bone's axes, in metres.
	var bones: Array[int]
	var points: Array[Vector3]


## Those that weapons hit. A capsule's index is its part.
var capsules: Array[Capsule] = []
## The bone that holds weapons.
var hand: int = 0
## The head's joint at rest, in the skeleton's space. Attacks start there.
var eye: Vector3

## The parent of each of the skeleton's bones.
var _parents: Array


func _init(game: HanteiGame, skeleton: Skeleton3D) -> void:
	_parents = range(skeleton.get_bone_count()).map(skeleton.get_bone_parent)
	for info: Dictionary in game.rigs[0].capsules:
		# The fit puts the capsules that weapons hit first, and on the first layer.
		if info.layers & 1:
			_add(info, game, skeleton)


## The top bone of the arm or leg that a part belongs to, or -1.
func limb_of(part: int) -> int:
	if part >= capsules.size() or capsules[part].group not in ["arm", "leg"]:
		return -1
	var top := capsules[part].bones[0]
	for other: Capsule in capsules:
		if other.group == capsules[part].group and _carries(other.bones[0], top):
			top = other.bones[0]
	# A capsule that spans a joint can start on the trunk.
	var is_trunk := parts_below(top).any(func(each: int) -> bool: return capsules[each].group in ["head", "torso"])
	return -1 if is_trunk else top


## The parts that go with a bone when it is cut off.
func parts_below(bone: int) -> Array:
	return range(capsules.size()).filter(
		func(part: int) -> bool: return capsules[part].bones.any(func(end: int) -> bool: return _carries(bone, end))
	)


## Whether the character has legs, and all their parts are among those that are off.
func is_legless(parts_off: PackedInt32Array) -> bool:
	var legs := range(capsules.size()).filter(
		func(part: int) -> bool: return capsules[part].group == "leg" and limb_of(part) >= 0
	)
	return not legs.is_empty() and legs.all(func(part: int) -> bool: return part in parts_off)


func _carries(ancestor: int, bone: int) -> bool:
	while bone >= 0 and bone != ancestor:
		bone = _parents[bone]
	return bone >= 0


func _add(info: Dictionary, game: HanteiGame, skeleton: Skeleton3D) -> void:
	var capsule := Capsule.new()
	capsule.group = game.groups[info.group]
	capsule.radius = info.radius
	for end: String in ["a", "b"]:
		var bone: int = info["bone_" + end]
		capsule.bones.append(game.find_bones(0, skeleton)[bone])
		capsule.points.append(game.rigs[0].bones[bone].rest.affine_inverse() * info[end])
	capsules.append(capsule)
	if capsules.size() == 1 or info.name == "head":
		eye = skeleton.get_bone_global_rest(capsule.bones[0]).origin
	if info.name.begins_with("right_hand"):
		hand = capsule.bones[0]
