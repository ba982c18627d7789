@tool
extends EditorPlugin
## Adds Hantei's commands to Project > Tools.

var _commands: Dictionary[String, Callable] = {
	"Hantei: Fit a Rig to the Selected Character": _fit_rig,
	"Hantei: Bake the Scene's Collision as the Level": _bake_level,
	"Hantei: Bake game.toml": func(baker: HanteiBaker) -> bool: return baker.bake(),
}


func _enter_tree() -> void:
	if not ProjectSettings.has_setting(HanteiBaker.TOOL_SETTING):
		ProjectSettings.set_setting(HanteiBaker.TOOL_SETTING, "hantei")
	ProjectSettings.set_initial_value(HanteiBaker.TOOL_SETTING, "hantei")
	ProjectSettings.set_as_basic(HanteiBaker.TOOL_SETTING, true)
	for title: String in _commands:
		add_tool_menu_item(title, _run.bind(_commands[title]))


func _exit_tree() -> void:
	for title: String in _commands:
		remove_tool_menu_item(title)


func _run(command: Callable) -> void:
	var baker := HanteiBaker.new()
	if command.call(baker):
		print(baker.output)
		EditorInterface.get_editor_toaster().push_toast("Hantei is done. The Output panel has the details.")
	else:
		push_error("Hantei: " + baker.output)
	EditorInterface.get_resource_filesystem().scan()


func _fit_rig(baker: HanteiBaker) -> bool:
	var selected := EditorInterface.get_selection().get_selected_nodes()
	if selected.size() != 1 or selected[0] is not Node3D:
		baker.output = "select one character: the Node3D that is, or will be, the parent of its HanteiBody"
		return false
	return baker.fit_rig(selected[0], selected[0].name.to_snake_case()) and baker.bake()


func _bake_level(baker: HanteiBaker) -> bool:
	var scene := EditorInterface.get_edited_scene_root()
	if scene == null:
		baker.output = "open the scene that has the level"
		return false
	if not baker.export_level(scene):
		return false
	if baker.has_rig():
		return baker.bake()
	baker.output += "The level is written. The game will be baked once a rig is fitted.\n"
	return true
