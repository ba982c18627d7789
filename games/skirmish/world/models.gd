class_name Models
extends RefCounted
## Loads a character, and gives it the size and the clips that the game expects.

## For each of the game's clips, patterns for a model's clip that will do, best first.
const CLIPS: Dictionary[String, Array] = {
	"idle": ["idle", "idle_loop", "*idle*", "*"],
	"run": ["run", "jog*", "run*", "*run*", "*sprint*", "*walk*", "*"],
	"walk": ["walk", "walk_loop", "walk*", "*walk*", "*run*", "*"],
}
## The nodes that a character must have.
const NEEDED: Dictionary[String, String] = {"skeleton": "Skeleton3D", "mesh": "MeshInstance3D"}
const CARRIED: Array[String] = ["*sword*", "*shield*", "*weapon*"]


## The built-in character for an empty path. It is null, with the reason printed, if the file will not do.
static func load_character(path: String) -> Node3D:
	var scene := Mannequin.new().build() if path.is_empty() else _read(path)
	if scene == null:
		printerr("Godot cannot read %s as glTF, VRM or FBX; the first error above says why" % path)
		return null
	var model := Node3D.new()
	model.name = "Character"
	scene.name = "Model"
	model.add_child(scene)
	for needed: String in NEEDED:
		if model.find_children("*", NEEDED[needed], true, false).is_empty():
			printerr("%s has no %s; --character takes a model with a skinned mesh" % [path, needed])
			model.free()
			return null
	scene.scale *= _scale_to_fit(skeleton_of(model))
	for mesh: MeshInstance3D in model.find_children("*", "MeshInstance3D", true, false):
		if CARRIED.any(mesh.name.matchn):
			mesh.free()
	if animation_of(model) != null:
		_choose_clips(animation_of(model))
	return model


static func skeleton_of(model: Node3D) -> Skeleton3D:
	return model.find_children("*", "Skeleton3D", true, false).pop_front()


static func animation_of(model: Node3D) -> AnimationPlayer:
	return model.find_children("*", "AnimationPlayer", true, false).pop_front()


static func tint(model: Node3D, colour: Color) -> void:
	for mesh: MeshInstance3D in model.find_children("*", "MeshInstance3D", true, false):
		for surface: int in mesh.get_surface_override_material_count():
			var own := mesh.get_active_material(surface) as BaseMaterial3D
			var material: BaseMaterial3D = own.duplicate() if own != null else StandardMaterial3D.new()
			material.albedo_color = colour
			mesh.set_surface_override_material(surface, material)


static func _read(path: String) -> Node3D:
	var is_fbx := path.get_extension().to_lower() == "fbx"
	var document: GLTFDocument = FBXDocument.new() if is_fbx else GLTFDocument.new()
	var state: GLTFState = FBXState.new() if is_fbx else GLTFState.new()
	return document.generate_scene(state) if document.append_from_file(path, state) == OK else null


## 1 for a skeleton of about a person's size in metres, and otherwise the factor that makes it so.
static func _scale_to_fit(skeleton: Skeleton3D) -> float:
	var place := Transform3D.IDENTITY
	var node: Node3D = skeleton
	while node != null:
		place = node.transform * place
		node = node.get_parent() as Node3D
	var bounds := AABB(place * skeleton.get_bone_global_rest(0).origin, Vector3.ZERO)
	for bone: int in skeleton.get_bone_count():
		bounds = bounds.expand(place * skeleton.get_bone_global_rest(bone).origin)
	var size := bounds.get_longest_axis_size()
	return 1.0 if size > 0.9 and size < 2.5 or is_zero_approx(size) else 1.7 / size


static func _choose_clips(animation: AnimationPlayer) -> void:
	var names := Array(animation.get_animation_list())
	names.erase("RESET")
	var chosen := AnimationLibrary.new()
	for clip: String in CLIPS:
		for pattern: String in CLIPS[clip]:
			var found := names.find_custom(func(each: String) -> bool: return each.matchn(pattern))
			if found >= 0:
				chosen.add_animation(clip, animation.get_animation(names[found]).duplicate())
				chosen.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
				break
	for library: StringName in animation.get_animation_library_list():
		animation.remove_animation_library(library)
	animation.add_animation_library("", chosen)
