@tool
extends EditorPlugin
## Opens the scene that addon_test.gd saved, and picks Hantei's commands from the Tools menu as a user would.


func _ready() -> void:
	if "menus" not in OS.get_cmdline_user_args():
		return
	await get_tree().create_timer(1.0).timeout
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	EditorInterface.open_scene_from_path("res://yard.scn")
	await get_tree().create_timer(1.0).timeout
	_pick("Hantei: Bake the Scene's Collision as the Level")
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(EditorInterface.get_edited_scene_root().get_node("TallGuard"))
	_pick("Hantei: Fit a Rig to the Selected Character")
	await get_tree().create_timer(1.0).timeout
	get_tree().quit()


func _pick(title: String) -> void:
	for menu: PopupMenu in EditorInterface.get_base_control().find_children("*", "PopupMenu", true, false):
		for index: int in menu.item_count:
			if menu.get_item_text(index) == title:
				menu.index_pressed.emit(index)
				return
	push_error("The editor has no command '%s'" % title)
