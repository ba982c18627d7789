extends Node3D
## Runs a host and a player in one process. Each has its own connection to hantei-server, and its own 3D world.

## How long the end of the match waits for the last verdicts.
const SETTLE_MS: int = 6000
## Compiling shaders can stop a frame for seconds.
const TIMEOUT_S: int = 20

var _options := Options.new()
var _player := HanteiPlayer.new()
var _tally := Tally.new()
var _blasts := Blasts.new(_player)
var _hud := Hud.new()
var _overlay := HanteiOverlay.new()
var _simulation: Simulation
var _hero: Hero
var _pilot: Pilot
var _is_ending: bool = false


func _ready() -> void:
	# The hero's move is sent in the frame that makes it.
	process_priority = 1
	_player.game_file = _options.folder.path_join("game.hgame")
	_player.link = HanteiLink.new()
	_player.link.rtt_ms = _options.rtt_ms
	_player.link.loss_percent = _options.loss_percent
	_player.verdict_received.connect(_tally.add_verdict)
	_player.verdict_received.connect(_hud.show_verdict)
	add_child(_player)
	var cast := Cast.new(Models.load_character(_options.character), _player.game)
	_simulation = Simulation.new(cast, _player.game_file)
	add_child(_simulation)
	_build_view(cast)

	for peer: HanteiPeer in [_simulation.host, _player]:
		peer.timeout_ms = TIMEOUT_S * 1000
		peer.disconnected.connect(_on_disconnected)
	if not await HanteiDev.join(_simulation.host, {"timeout_s": TIMEOUT_S}) or not await _join():
		get_tree().quit(1)
		return
	await _player.became_ready
	if _options.seconds > 0:
		get_tree().create_timer(_options.seconds).timeout.connect(_end)


func _process(_delta: float) -> void:
	_simulation.send_move(_hero, _player.link.rtt_ms / 2)
	_hud.status.text = "\n".join([
		"Rewinding on, up to %d ms" % _options.max_rewind_ms if _options.rewind else "Rewinding OFF",
		"Delay %d ms (round trip %d)    Loss %d %%" % [_player.link.rtt_ms, _player.rtt_ms(), _player.link.loss_percent],
		"Confirmed %d of the last %d hits seen" % [_tally.recent.count(true), _tally.recent.size()],
		"Health %d    Kills %d    Defeats %d" % [ceili(_simulation.hero.health), _simulation.kills, _simulation.defeats],
	])


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_CLOSE_REQUEST:
		_end()


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	var link := _player.link
	var key := (event as InputEventKey).physical_keycode
	match key:
		KEY_1, KEY_2:
			link.rtt_ms = clampf(link.rtt_ms + (50 if key == KEY_2 else -50), 0, 1000)
		KEY_3, KEY_4:
			link.loss_percent = clampf(link.loss_percent + (2 if key == KEY_4 else -2), 0, 50)
		KEY_R:
			_options.rewind = not _options.rewind
			_tally.recent.clear()
			_join()
		KEY_C:
			_overlay.shows_all = not _overlay.shows_all
		KEY_ESCAPE:
			_end()


func _build_view(cast: Cast) -> void:
	var arena := Arena.new()
	# With no graphics card, frames would be too slow to aim in.
	var is_software := "llvmpipe" in RenderingServer.get_video_adapter_name()
	arena.light(not is_software)
	get_viewport().scaling_3d_scale = 0.7 if is_software else 1.0
	var effects := Effects.new(_player)
	var sight := Sight.new(cast.anatomy)
	for entity: int in Cast.BOTS + Cast.ZOMBIES:
		var puppet := Puppet.new(cast, _player, entity)
		puppet.limb_lost.connect(effects.drop_limb)
		puppet.limb_lost.connect(func(_where: Vector3) -> void: _tally.figures.limbs_lost += 1)
		add_child(puppet)
		sight.add_puppet(puppet)
	_blasts.exploded.connect(func(number: int, centre: Vector3) -> void:
		effects.blast(centre)
		_tally.add_touched(number, sight.caught_by(centre, Blasts.RADIUS_M)))
	_hero = Hero.new(cast, _player, sight, _tally)
	_hero.model.transform = _simulation.hero.model.transform
	_hero.shot.connect(effects.tracer)
	_pilot = Autopilot.new() if _options.auto else Pilot.new()
	_pilot.hero = _hero
	_pilot.sight = sight
	_pilot.anatomy = cast.anatomy
	_overlay.player = _player
	_overlay.seconds = 0.4
	_overlay.visible = DisplayServer.get_name() != "headless"
	for node: Node in [arena, effects, sight, _blasts, _hero, _pilot, _overlay, _hud]:
		add_child(node)


## Only the backend decides whether a player's attacks are rewound, and it says so in the token. So a change joins
## again with a new one. Attacks that await a verdict carry over.
func _join() -> bool:
	return await HanteiDev.join(_player, {"no_rewind": not _options.rewind, "timeout_s": TIMEOUT_S})


func _on_disconnected(ending: String) -> void:
	if ending != "closed":
		printerr("The connection to the server ended: " + ending)
		get_tree().quit(1)


func _end() -> void:
	if _is_ending:
		return
	_is_ending = true
	_pilot.set_process(false)
	_hero.heading = Vector3.ZERO
	var deadline_ms := Time.get_ticks_msec() + SETTLE_MS
	while not (_tally.is_settled() and _blasts.is_idle()) and Time.get_ticks_msec() < deadline_ms:
		await get_tree().process_frame
	var report := _tally.report()
	report.merge({"kills": _simulation.kills, "rtt_ms": roundi(_player.rtt_ms())})
	print(
		"{attacks} attacks. Of {seen_hits} rifle hits on the screen the server confirmed {seen_hits_confirmed}.".format(report),
		" False hits: {false_hits}. Lost: {lost}. Clamped: {clamped}.".format(report)
	)
	get_tree().quit(0 if _options.report.is_empty() or _write(report) else 1)


func _write(report: Dictionary) -> bool:
	var file := FileAccess.open(_options.report, FileAccess.WRITE)
	if file == null:
		printerr("Cannot write %s: %s" % [_options.report, error_string(FileAccess.get_open_error())])
	return file != null and file.store_line(JSON.stringify(report, "  "))
