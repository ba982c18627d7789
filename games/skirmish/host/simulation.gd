class_name Simulation
extends SubViewport
## The game server, in a 3D world of its own that is never drawn. It moves the enemies and applies the verdicts.

var host := HanteiHost.new()
var hero: Fighter
var kills: int = 0
## How often the hero's health ran out. It then fights on with full health.
var defeats: int = 0

var _fighters: Dictionary[int, Fighter] = {}
## The hero's movement on its way here. It stands for the game's own channel, and has the player's delay.
var _moves: Array[Dictionary] = []


func _init(cast: Cast, game_file: String) -> void:
	own_world_3d = true
	render_target_update_mode = UPDATE_DISABLED
	host.game_file = game_file
	host.verdict_received.connect(_apply)
	add_child(host)
	add_child(Arena.new())
	hero = Fighter.new(cast, host, Cast.HERO)
	_fighters[Cast.HERO] = hero
	for entity: int in Cast.BOTS + Cast.ZOMBIES:
		var enemy := Enemy.new(cast, host, entity)
		enemy.target = hero
		_fighters[entity] = enemy
	for fighter: Fighter in _fighters.values():
		add_child(fighter)


func _physics_process(_delta: float) -> void:
	while not _moves.is_empty() and _moves[0].due_ms <= Time.get_ticks_msec():
		var move: Dictionary = _moves.pop_front()
		hero.transform = move.place
		hero.clip = move.clip
		hero.body.flags = HanteiBody.INVULNERABLE if move.is_dodging else 0


func send_move(from: Hero, delay_ms: float) -> void:
	var due_ms := Time.get_ticks_msec() + delay_ms
	_moves.append({"due_ms": due_ms, "place": from.transform, "clip": from.clip, "is_dodging": from.is_dodging()})


func _apply(verdict: HanteiVerdict) -> void:
	for hit: HanteiContact in verdict.hits():
		var victim := _fighters[hit.entity]
		if not victim.take(hit):
			continue
		if victim is Enemy:
			victim.die()
			kills += int(verdict.attacker == Cast.HERO)
		else:
			victim.heal()
			defeats += 1
