@tool
class_name HanteiBaker
extends RefCounted
## Keeps a folder with game.toml, the rigs and the level, and bakes game.hgame there with the `hantei` tool.
## Each step returns whether it worked, and adds what the tool printed, or what went wrong, to [member output].

## The project setting that names the tool.
const TOOL_SETTING: String = "hantei/tool"
const FIRST_GAME: String = """# The game's rules and weapons: see Hantei's docs/game-files.md. The editor adds rigs and the level.
[time]
tick_hz = %d

[[weapons]]
name = "rifle"
kind = "ray"
cooldown_ms = 100
damage = 25
"""

var tool_path: String = ProjectSettings.get_setting(TOOL_SETTING, "hantei")
var output: String = ""

var _folder: String


func _init(folder: String = "res://hantei") -> void:
	_folder = ProjectSettings.globalize_path(folder)


## Fits a rig to a character as Godot has it, after import, and adds it to the game. The character's own
## transform is left out. A second fit keeps the edits made to source/NAME.toml.
func fit_rig(character: Node3D, rig: String) -> bool:
	if character.find_children("*", "Skeleton3D", true, false).is_empty():
		return _fail("'%s' has no Skeleton3D below it; select the character's root" % character.name)
	var model := "source/%s.glb" % rig.validate_filename()
	var rig_file := model.get_basename() + ".toml"
	return (
		_prepare()
		and _export(character, _path(model))
		and _run(["rig", "fit", _path(model), "-o", _path(rig_file), "--name", rig])
		and _mention("rigs", rig_file)
	)


## Writes the static collision at and below a node as the game's level.
func export_level(scene: Node) -> bool:
	var level := HanteiLevelExport.new(scene)
	for path: String in level.skipped:
		output += "Left out, as its shape has no surface: %s\n" % path
	if level.triangle_count == 0:
		return _fail("'%s' has no StaticBody3D, GridMap or CSG shape with collision" % scene.name)
	return _prepare() and _write("source/level.obj", level.text()) and _mention("level.meshes", "source/level.obj")


## A game needs a rig before it can be baked.
func has_rig() -> bool:
	return "[[rigs]]" in FileAccess.get_file_as_string(_path("game.toml"))


func bake() -> bool:
	return _run(["bake", _path("game.toml"), "-o", _path("game.hgame")])


func _path(file: String) -> String:
	return _folder.path_join(file)


func _prepare() -> bool:
	DirAccess.make_dir_recursive_absolute(_path("source"))
	if not FileAccess.file_exists(_path("game.toml")):
		_write("game.toml", FIRST_GAME % ProjectSettings.get_setting("physics/common/physics_ticks_per_second"))
	# Godot would import the models that are written there.
	return _write("source/.gdignore", "")


func _export(character: Node3D, path: String) -> bool:
	# The exporter drops the transform of the scene's root, and takes the skeleton's present pose as its rest.
	var copy := character.duplicate(0) as Node3D
	copy.transform = Transform3D.IDENTITY
	copy.visible = true
	for skeleton: Skeleton3D in copy.find_children("*", "Skeleton3D", true, false):
		skeleton.reset_bone_poses()
	for node: Node in copy.find_children("*", "", true, false):
		node.owner = copy
	var document := GLTFDocument.new()
	document.image_format = "None"
	document.visibility_mode = GLTFDocument.VISIBILITY_MODE_EXCLUDE
	var state := GLTFState.new()
	var error := document.append_from_scene(copy, state)
	if error == OK:
		error = document.write_to_filesystem(state, path)
	copy.free()
	return error == OK or _fail("cannot export '%s' to %s: %s" % [character.name, path, error_string(error)])


## Adds a file to a list in game.toml, unless it is there.
func _mention(list: String, file: String) -> bool:
	var text := FileAccess.get_file_as_string(_path("game.toml"))
	return '"%s"' % file in text or _write("game.toml", text + '\n[[%s]]\nfile = "%s"\n' % [list, file])


func _write(file: String, text: String) -> bool:
	var opened := FileAccess.open(_path(file), FileAccess.WRITE)
	if opened == null or not opened.store_string(text):
		return _fail("cannot write %s: %s" % [_path(file), error_string(FileAccess.get_open_error())])
	return true


func _run(arguments: PackedStringArray) -> bool:
	var printed: Array = []
	var status := OS.execute(tool_path, arguments, printed, true)
	output += "".join(printed)
	if status < 0 or status == 127:
		return _fail("cannot run '%s'; put it on the PATH, or name it in the setting %s" % [tool_path, TOOL_SETTING])
	return status == 0


func _fail(reason: String) -> bool:
	output += reason + "\n"
	return false
