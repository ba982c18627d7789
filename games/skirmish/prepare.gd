extends SceneTree
## Fits the rig, exports the level and bakes the game, with the code behind the add-on's editor commands.


func _initialize() -> void:
	await process_frame
	quit(0 if _bake(Options.new()) else 1)


func _bake(options: Options) -> bool:
	var model := Models.load_character(options.character)
	if model == null:
		return false
	var arena := Arena.new()
	root.add_child(arena)
	root.add_child(model)
	var rules := RegEx.create_from_string(r"max_rewind_ms = \d+").sub(
		FileAccess.get_file_as_string("res://game.toml"), "max_rewind_ms = %d" % options.max_rewind_ms
	)
	FileAccess.open(options.folder.path_join("game.toml"), FileAccess.WRITE).store_string(rules)
	var baker := HanteiBaker.new(options.folder)
	baker.tool_path = options.tool_path
	var is_baked := baker.fit_rig(model, "character") and baker.export_level(arena) and baker.bake()
	if not is_baked:
		printerr(baker.output)
	return is_baked
