class_name Mannequin
extends RefCounted
## The built-in character: a skinned mesh, a skeleton and clips, all made by this script.

## Each bone's parent, joint, far end and radius, at rest. "Left" bones are mirrored for the right.
const BONES: Dictionary[String, Array] = {
	"Hips": ["", Vector3(0, 0.95, 0), Vector3(0, 1.05, 0), 0.15],
	"Spine": ["Hips", Vector3(0, 1.16, 0), Vector3(0, 1.35, 0), 0.175],
	"Head": ["Spine", Vector3(0, 1.62, 0.01), Vector3(0, 1.68, 0.01), 0.12],
	"LeftUpperArm": ["Spine", Vector3(0.22, 1.42, 0), Vector3(0.27, 1.15, 0), 0.062],
	"LeftLowerArm": ["LeftUpperArm", Vector3(0.27, 1.15, 0), Vector3(0.29, 0.92, 0), 0.05],
	"LeftHand": ["LeftLowerArm", Vector3(0.29, 0.89, 0), Vector3(0.29, 0.84, 0), 0.055],
	"LeftUpperLeg": ["Hips", Vector3(0.1, 0.9, 0), Vector3(0.11, 0.5, 0), 0.088],
	"LeftLowerLeg": ["LeftUpperLeg", Vector3(0.11, 0.5, 0), Vector3(0.11, 0.12, 0), 0.068],
	"LeftFoot": ["LeftLowerLeg", Vector3(0.11, 0.06, -0.02), Vector3(0.11, 0.06, 0.14), 0.06],
}
const KEYS: int = 16

var _skeleton := Skeleton3D.new()
var _surface := SurfaceTool.new()


func build() -> Node3D:
	var model := Node3D.new()
	_skeleton.name = "Skeleton"
	model.add_child(_skeleton)
	_surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for bone: String in BONES:
		_add_bone(bone, BONES[bone], "Left")
		if bone.begins_with("Left"):
			_add_bone(bone, BONES[bone], "Right")
	# A visor shows which way it faces.
	_add_capsule(_skeleton.find_bone("Head"), Vector3(-0.05, 1.67, 0.1), Vector3(0.05, 1.67, 0.1), 0.04, 0.1)
	_skeleton.reset_bone_poses()
	_surface.index()
	var material := Shapes.paint(Color.WHITE)
	material.vertex_color_use_as_albedo = true
	_surface.set_material(material)
	var skin := MeshInstance3D.new()
	skin.name = "Body"
	skin.mesh = _surface.commit()
	skin.skin = _skeleton.create_skin_from_rest_transforms()
	skin.skeleton = ^".."
	_skeleton.add_child(skin)

	var clips := AnimationLibrary.new()
	clips.add_animation("idle", _gait(2.0, 0.03, -0.3, -1.2))
	clips.add_animation("run", _gait(0.62, 0.8, -0.3, -1.2))
	clips.add_animation("walk", _gait(1.1, 0.45, -1.35, -0.2))
	var animation := AnimationPlayer.new()
	animation.name = "Animation"
	animation.add_animation_library("", clips)
	model.add_child(animation)
	return model


func _add_bone(left_name: String, row: Array, side: String) -> void:
	var mirror := Vector3(-1 if side == "Right" else 1, 1, 1)
	var bone := _skeleton.add_bone(left_name.replace("Left", side))
	var parent := _skeleton.find_bone(row[0].replace("Left", side))
	var parent_joint: Vector3 = BONES[row[0]][1] if parent >= 0 else Vector3.ZERO
	_skeleton.set_bone_parent(bone, parent)
	_skeleton.set_bone_rest(bone, Transform3D(Basis.IDENTITY, (row[1] - parent_joint) * mirror))
	var is_dark := left_name in ["Hips", "LeftHand", "LeftFoot"]
	_add_capsule(bone, row[1] * mirror, row[2] * mirror, row[3], 0.35 if is_dark else 0.9)


func _add_capsule(bone: int, a: Vector3, b: Vector3, radius: float, shade: float) -> void:
	var capsule := CapsuleMesh.new()
	capsule.radius = radius
	capsule.height = a.distance_to(b) + radius * 2
	capsule.radial_segments = 12
	capsule.rings = 3
	var arrays := capsule.get_mesh_arrays()
	var place := Shapes.between(a, b)
	for vertex: int in arrays[Mesh.ARRAY_INDEX]:
		_surface.set_bones([bone, 0, 0, 0])
		_surface.set_weights([1.0, 0.0, 0.0, 0.0])
		_surface.set_color(Color(shade, shade, shade))
		_surface.set_normal(place.basis * arrays[Mesh.ARRAY_NORMAL][vertex])
		_surface.add_vertex(place * arrays[Mesh.ARRAY_VERTEX][vertex])


## One cycle of steps. The stride and the pitch of shoulders and elbows are in radians.
func _gait(seconds: float, stride: float, shoulder: float, elbow: float) -> Animation:
	var clip := Animation.new()
	clip.length = seconds
	for key: int in KEYS + 1:
		var time := seconds * key / KEYS
		_pitch(clip, "Spine", time, stride * 0.2)
		for side: String in ["Left", "Right"]:
			var phase := TAU * key / KEYS + (PI if side == "Right" else 0.0)
			_pitch(clip, side + "UpperLeg", time, stride * (sin(phase) - 0.2))
			_pitch(clip, side + "LowerLeg", time, stride * (1.0 - cos(phase)) * 0.8)
			_pitch(clip, side + "UpperArm", time, shoulder - stride * sin(phase) * 0.4)
			_pitch(clip, side + "LowerArm", time, elbow)
	return clip


static func _pitch(clip: Animation, bone: String, time: float, angle: float) -> void:
	var path := NodePath("Skeleton:" + bone)
	var track := clip.find_track(path, Animation.TYPE_ROTATION_3D)
	if track < 0:
		track = clip.add_track(Animation.TYPE_ROTATION_3D)
		clip.track_set_path(track, path)
	clip.rotation_track_insert_key(track, time, Quaternion(Vector3.RIGHT, angle))
