class_name Anatomy
extends RefCounted
## The capsules of the character's rig, read from the rig's own file, and the limbs that they form.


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


## The fit writes each capsule on one line, and the set that weapons hit first.
func _init(rig_file: String, skeleton: Skeleton3D) -> void:
	_parents = range(skeleton.get_bone_count()).map(skeleton.get_bone_parent)
	var pair := RegEx.create_from_string(r'(\w+) = ("[^"]*"|\[[^]]*\]|[-\d.e]+)')
	for line: String in FileAccess.get_file_as_string(rig_file).get_slice("[[sets]]", 1).split("\n"):
		var fields := {}
		for found: RegExMatch in pair.search_all(line):
			fields[found.get_string(1)] = JSON.parse_string(found.get_string(2))
		if "radius_m" in fields:
			_add(fields, skeleton)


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


func _carries(ancestor: int, bone: int) -> bool:
	while bone >= 0 and bone != ancestor:
		bone = _parents[bone]
	return bone >= 0


## The rig was fitted to Godot's export, which replaces punctuation and adds a 2 to a name that a mesh has too.
static func _find_bone(skeleton: Skeleton3D, exported: String) -> int:
	var names := range(skeleton.get_bone_count()).map(
		func(bone: int) -> String: return skeleton.get_bone_name(bone).validate_node_name()
	)
	var wanted := exported.validate_node_name()
	return names.find(wanted if wanted in names else wanted.trim_suffix("2"))


func _add(fields: Dictionary, skeleton: Skeleton3D) -> void:
	var capsule := Capsule.new()
	capsule.group = fields.group
	capsule.radius = fields.radius_m
	for bone: String in [fields.bone, fields.get("to_bone", fields.bone)]:
		capsule.bones.append(_find_bone(skeleton, bone))
	for key: String in ["from_m", "to_m"]:
		var point: Array = fields.get(key, fields.get("centre_m"))
		capsule.points.append(Vector3(point[0], point[1], point[2]))
	capsules.append(capsule)
	if capsules.size() == 1 or fields.name == "head":
		eye = skeleton.get_bone_global_rest(capsule.bones[0]).origin
	if fields.name.begins_with("right_hand"):
		hand = capsule.bones[0]
