extends SceneTree
## Compiles every script in the project, and exits with 1 if one has an error. project.godot makes errors of a missing
## type and of other warnings, in add-ons too.


func _initialize() -> void:
	var scripts := _scripts_in("res://")
	var broken := scripts.filter(func(path: String) -> bool: return not _compiles(path))
	print("%d scripts, %d with errors" % [scripts.size(), broken.size()])
	quit(0 if broken.is_empty() else 1)


func _scripts_in(folder: String) -> Array[String]:
	var found: Array[String] = []
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			found.append(folder.path_join(file))
	for below: String in DirAccess.get_directories_at(folder):
		found.append_array(_scripts_in(folder.path_join(below)))
	return found


static func _compiles(path: String) -> bool:
	var script := load(path) as GDScript
	return script != null and (script.can_instantiate() or script.is_abstract())
