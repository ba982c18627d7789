class_name Options
extends RefCounted
## What scripts/play.sh passes after `--`, as NAME=VALUE. It has checked the values.

## The folder of the baked game and its sources.
var folder: String
## The `hantei` tool.
var tool_path: String
## A model, or empty for the built-in character.
var character: String
var report: String
var auto: bool = false
var rewind: bool = true
var max_rewind_ms: int
## 0 is until the player quits.
var seconds: float = 0.0
var rtt_ms: float = 0.0
var loss_percent: float = 0.0


func _init() -> void:
	for argument: String in OS.get_cmdline_user_args():
		var pair := argument.split("=", true, 1)
		set(pair[0], pair[1] if get(pair[0]) is String else str_to_var(pair[1]))
