class_name Cast
extends RefCounted
## Who is in the match, and what they look like.

enum Team { HERO = 1, BOTS, ZOMBIES }

const HERO: int = 1
const BOTS: Array[int] = [2, 3, 4, 5]
const ZOMBIES: Array[int] = [6, 7, 8, 9]
const COLOURS: Dictionary[Team, Color] = {
	Team.HERO: Color("5b9bf0"), Team.BOTS: Color("f0654f"), Team.ZOMBIES: Color("7fc25a")
}

var anatomy: Anatomy

var _model: Node3D


func _init(model: Node3D, game: HanteiGame) -> void:
	_model = model
	anatomy = Anatomy.new(game, Models.skeleton_of(model))


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_model.free()


static func team_of(entity: int) -> Team:
	return Team.HERO if entity == HERO else Team.BOTS if entity in BOTS else Team.ZOMBIES


func model_for(entity: int) -> Node3D:
	var model := _model.duplicate(0) as Node3D
	Models.tint(model, COLOURS[team_of(entity)])
	return model
