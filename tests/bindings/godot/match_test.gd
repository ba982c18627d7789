extends Suite
## Tests a host and a player on `hantei-server --dev`, which has match.toml as its game. The player's link is slow.

const RTT_MS: float = 200.0
const PATIENCE_MS: int = 10000
const HERO: int = 1
const TARGET: int = 2
const EYE := Vector3(0, 1.5, 0)
const TARGET_PLACE := Vector3(0, 0, 10)

var _host := HanteiHost.new()
var _player := HanteiPlayer.new()
var _hero: HanteiBody
var _target: HanteiBody
## What the player has heard of each of its attacks, by number, and the host of its own, by tag.
var _verdicts: Dictionary[int, Array] = {}
var _bot_verdicts: Dictionary[int, HanteiVerdict] = {}


func _tests() -> Array[Callable]:
	return [
		_a_charge_raises_the_damage_of_the_next_attack_alone,
		_a_live_attack_is_detonated_or_cancelled,
		_a_swing_follows_its_steers,
		_a_prop_blocks_until_it_moves_and_leaves_with_its_node,
		_health_that_the_host_sets_counts_and_kills_and_revives,
		_both_peers_read_the_health_of_a_body_and_of_its_parts,
		_the_host_lists_and_ends_live_attacks,
		_the_host_attacks_in_a_players_name,
		_ammunition_runs_out_and_the_tally_counts_it,
		_bounds_narrow_an_attack_and_a_cooldown_is_reset,
		_the_host_withholds_a_body_and_shows_it_again,
		_display_names_are_checked,
		_the_scene_answers_casts_overlaps_and_paths,
		_the_game_describes_its_weapons,
		_rare_events_become_signals,
		_a_dodge_counts_if_it_reaches_the_host_within_the_victims_lag,
		_only_a_new_token_switches_rewinding,
	]


func _set_up() -> void:
	Engine.max_fps = 120
	await process_frame
	_hero = _add_body(_host, HERO, Vector3.ZERO)
	_target = _add_body(_host, TARGET, TARGET_PLACE)
	_player.link = HanteiLink.new()
	_player.link.rtt_ms = RTT_MS
	_player.verdict_received.connect(func(verdict: HanteiVerdict) -> void:
		if verdict.attacker == HERO:
			_verdicts.get_or_add(verdict.number, []).append(verdict))
	_host.verdict_received.connect(func(verdict: HanteiVerdict) -> void: _bot_verdicts[verdict.tag] = verdict)
	for peer: HanteiPeer in [_host, _player]:
		peer.game_file = ""  # It takes the server's.
		peer.timeout_ms = PATIENCE_MS
		root.add_child(peer)
		_expect(await HanteiDev.join(peer), "a peer joins")
	await _until(func() -> bool: return _player.is_ready and _sees(TARGET), "the player is ready")


func _a_charge_raises_the_damage_of_the_next_attack_alone() -> void:
	_expect(_player.charge(HERO, "bow"), "the charge begins")
	await _ticks(40)
	_expect(_damages(await _shoot("bow")) == [10.0], "a full charge does all the damage")
	_expect(_damages(await _shoot("bow")) == [2.0], "the next shot does a fifth")
	_expect(not _player.charge(HERO, "rifle"), "a rifle cannot be charged")
	_expect_error("charge")


func _a_live_attack_is_detonated_or_cancelled() -> void:
	for how: HanteiPeer.EndKind in [HanteiPeer.EndKind.DETONATE, HanteiPeer.EndKind.CANCEL]:
		var number := _player.attack(HERO, "bomb", EYE, Vector3.BACK).number
		await _ticks(10)
		var flying := _player.live_attacks()
		_expect(flying.size() == 1 and flying[0].number == number and flying[0].weapon == "bomb", "the bomb is drawn")
		_expect(_player.end(how, {"number": number}), "the bomb is ended")
		var verdict := await _final(number)
		if how == HanteiPeer.EndKind.DETONATE:
			_expect(_damages(verdict) == [5.0], "the blast reaches the target")
		else:
			_expect(verdict.outcome == "miss" and verdict.reason == "cancelled", "it vanishes with no blast")
		_expect(_player.live_attacks().is_empty(), "the bomb is no longer drawn")


func _a_swing_follows_its_steers() -> void:
	await _move(_target, Vector3(1.5, 0, 0))
	_expect((await _shoot("sword")).outcome == "miss", "a swing straight ahead misses")
	var number := _player.attack(HERO, "sword", EYE, Vector3.BACK).number
	await _until(func() -> bool: return not _player.steer(number, EYE, Vector3.RIGHT), "the swing ends")
	_expect((await _final(number)).outcome == "hit", "one that is steered to the side hits")
	await _move(_target, TARGET_PLACE)


func _a_prop_blocks_until_it_moves_and_leaves_with_its_node() -> void:
	var crate := _add_body(_host, 3, Vector3(0, 0, 5), "crate")
	var drawn := _add_body(_player, 3, Vector3.ZERO, "crate").get_parent() as Node3D
	await _until(func() -> bool: return drawn.position.is_equal_approx(Vector3(0, 0, 5)), "the crate is drawn")
	var verdict := await _shoot("rifle")
	_expect(verdict.outcome == "blocked" and verdict.contacts[0].entity == 3, "the crate stops a shot")
	await _move(crate, Vector3(3, 0, 5))
	_expect((await _shoot("rifle")).outcome == "hit", "the shot passes once it has moved")
	crate.get_parent().free()
	await _until(func() -> bool: return not drawn.visible and not _sees(3), "the crate is gone")
	drawn.free()


func _health_that_the_host_sets_counts_and_kills_and_revives() -> void:
	_expect(_host.set_health(HERO, 0), "the health is set")
	await _ticks(40)
	_expect((await _shoot("rifle")).reason == "dead", "a health of 0 kills")
	_host.set_health(HERO, 100)
	_host.set_health(TARGET, 40)
	await _ticks(40)
	var hits := (await _shoot("rifle")).hits()
	_expect(hits.size() == 1 and hits[0].dealt == 1 and hits[0].health == 39, "it is revived, and its hit takes from what was set")
	_expect(not _host.set_health(99, 1), "a body that is not there has no health")
	_expect_error("Hantei: ")


func _both_peers_read_the_health_of_a_body_and_of_its_parts() -> void:
	var foot := _target.find_part("foot")
	_expect(_host.set_health(TARGET, 77) and _host.set_part_health(TARGET, foot, 12), "the health is set")
	for peer: HanteiPeer in [_host, _player]:
		await _until(func() -> bool: return peer.health(TARGET) == 77 and peer.health(TARGET, foot) == 12, "it is read")
		_expect(is_nan(peer.health(99)), "a body that is not there has none")


func _the_host_lists_and_ends_live_attacks() -> void:
	var number := _player.attack(HERO, "bomb", EYE, Vector3.BACK, {"tag": 5}).number
	await _until(func() -> bool: return _host.live_attacks().size() == 1, "the host lists the bomb")
	var bomb: Dictionary = _host.live_attacks()[0]
	_expect(bomb.number == number and bomb.attacker == HERO and bomb.tag == 5, "it is the player's")
	_expect(_host.end(HanteiPeer.EndKind.DETONATE, {"weapon": "cannon"}), "another weapon's attacks are ended")
	_expect(_host.end(HanteiPeer.EndKind.CANCEL, {"attacker": HERO, "weapon": "bomb"}), "the bomb is ended")
	_expect((await _final(number)).reason == "cancelled", "only the call that matched ended it")
	_expect(not _host.end(HanteiPeer.EndKind.CANCEL, {"numbr": 1}), "a mistyped key ends nothing")
	_expect_error("the keys are: number")


func _the_host_attacks_in_a_players_name() -> void:
	_host.attack(TARGET, "rifle", TARGET_PLACE + EYE, Vector3.UP, {"tag": 6}, _player.number)
	await _until(func() -> bool: return 6 in _bot_verdicts, "the attack is judged")
	_expect(_bot_verdicts[6].player == _player.number, "its verdict names the player")


func _ammunition_runs_out_and_the_tally_counts_it() -> void:
	var before: int = _host.tally(_player.number).attacks
	_expect(_host.set_ammo(HERO, "rifle", 0), "the rifle is emptied")
	await _ticks(20)
	_expect((await _shoot("rifle")).reason == "no_ammo", "an empty rifle is refused")
	_expect(_host.add_ammo(HERO, "rifle", 1), "a round is added")
	await _ticks(20)
	_expect((await _shoot("rifle")).outcome == "hit" and (await _shoot("rifle")).reason == "no_ammo", "it fires once")
	await _until(func() -> bool: return _host.tally(_player.number).attacks == before + 3, "the host counts three")
	_expect(_host.tally(_player.number).reasons.no_ammo == 2, "two of them for want of ammunition")
	_expect(not _host.set_ammo(HERO, "rifle", -1), "fewer than no rounds are refused")
	_expect_error("rounds must be")
	_host.set_ammo(HERO, "rifle", HanteiHost.UNLIMITED)


func _bounds_narrow_an_attack_and_a_cooldown_is_reset() -> void:
	_expect(_host.set_bounds(HERO, "cannon", {"speed_mps": [50, 120]}), "the bounds are set")
	await _ticks(40)
	_expect((await _shoot("cannon", {"speed_mps": 150})).reason == "out_of_bounds", "a faster shot is refused")
	_expect(_host.clear_bounds(HERO, "cannon"), "the bounds are cleared")
	# The second shot needs the host's reset too, since the match accepted the first.
	for weapon: String in ["cannon", ""]:
		_expect(_player.readiness(HERO, "cannon").cooldown_ms > 30000, "the cannon is cooling down")
		_expect(_host.reset_cooldown(HERO, weapon) and _player.reset_cooldown(HERO, weapon), "its cooldown is reset")
		_expect(_player.readiness(HERO, "cannon").cooldown_ms == 0, "it is ready")
		await _ticks(20)
		var verdict := await _shoot("cannon", {"speed_mps": 150})
		_expect(verdict.outcome == "hit" and verdict.values.speed_mps == 150, "the faster shot hits")
	_expect(not _host.set_bounds(HERO, "cannon", {"speed_mps": [50]}), "half an interval is refused")
	_expect_error("[low, high]")


func _the_host_withholds_a_body_and_shows_it_again() -> void:
	var news: Array[String] = []
	_player.body_withheld.connect(func(entity: int) -> void: news.append("withheld %d" % entity))
	_player.body_shown.connect(func(entity: int) -> void: news.append("shown %d" % entity))
	_expect(_host.set_relevance(_player.number, TARGET, HanteiHost.Relevance.NEVER_RELEVANT), "the body is withheld")
	await _until(func() -> bool: return not _sees(TARGET), "the player loses it")
	_host.set_relevance(_player.number, TARGET, HanteiHost.Relevance.BY_RULES)
	await _until(_sees.bind(TARGET), "the player has it again")
	_expect(news == ["withheld 2", "shown 2"], "the player is told of both: %s" % [news])


func _display_names_are_checked() -> void:
	_expect(_host.set_player_name(1, "判定") and _host.set_body_name(TARGET, "Target"), "names are taken")
	_expect(not _host.set_player_name(1, "判".repeat(22)), "66 bytes are too many")
	_expect_error("64 bytes")
	_expect(not _host.set_body_name(0, "Nobody"), "entity 0 has no name")
	_expect_error("entities are numbered")


func _the_scene_answers_casts_overlaps_and_paths() -> void:
	var crate := _add_body(_host, 4, TARGET_PLACE + Vector3(0.6, 0, 0), "crate")
	await _until(_sees.bind(4), "the player has the crate")
	var ball := {"a": EYE, "b": EYE, "radius": 0.05}
	for peer: HanteiPeer in [_host, _player]:
		var hit := peer.cast(ball, Vector3(0, 0, 20), {"ignore": HERO})
		_expect(hit.entity == TARGET and absf(hit.distance - 9.65) < 0.02, "a ball stops at the target's head")
		_expect(peer.overlap(ball).size() == 1 and peer.overlap(ball, {"ignore": HERO}).is_empty(), "it starts in the hero")
		_expect(peer.overlap_body(TARGET)[0].entity == 4, "the target overlaps the crate")
		_expect(peer.overlap_body(TARGET, {"walls": false}).is_empty(), "unless boxes are left out")
		_expect(peer.raycast(EYE + Vector3.BACK, EYE + TARGET_PLACE, {"ignore": TARGET}).is_empty(), "a ray is filtered")
		_expect(peer.boxes(4)[0].size == Vector3(1, 2, 1), "the crate has its box")
		var last: Dictionary = peer.path(HERO, "cannon", EYE, Vector3.UP, {"speed_mps": 60})[-1]
		_expect(absf(last.position.y - 31.5) < 0.02 and is_equal_approx(last.time_ms, 500), "a shot flies for its lifetime")
	_expect(_player.path(HERO, "rifle", EYE, Vector3.UP).is_empty(), "a ray has no path")
	_expect_error("projectile")
	crate.get_parent().free()
	await _until(func() -> bool: return not _sees(4), "the crate is gone")


func _the_game_describes_its_weapons() -> void:
	var cannon := _player.game.weapon("cannon")
	_expect(cannon.kind == HanteiGame.WeaponKind.PROJECTILE and cannon.lifetime_ms == 500, "the cannon is described")
	_expect(cannon.values.speed_mps == 100 and cannon.bounds.speed_mps == [50.0, 200.0], "with its values and bounds")
	_expect(_player.game.weapon("sword").hit_stop_ms == 20, "the sword has its hit-stop")
	_expect(_player.game.weapon("spoon").is_empty(), "an unknown weapon has nothing")


## A script can neither move the machine's clock nor flood the match, so the events are made up.
func _rare_events_become_signals() -> void:
	var news: Array[int] = []
	_player.clock_jumped.connect(func() -> void: news.append(0))
	_player.verdicts_skipped.connect(func(count: int) -> void: news.append(count))
	_player._dispatch({"type": 8})
	_player._dispatch({"type": 9, "skipped": 3})
	_expect(news == [0, 3], "each is emitted")


func _a_dodge_counts_if_it_reaches_the_host_within_the_victims_lag() -> void:
	# The victim's lag is over 250 ms, which is 15 ticks, and the weapon waits for at most 18.
	for ticks_late: int in [8, 30]:
		_host.attack(TARGET, "bot_rifle", TARGET_PLACE + EYE, Vector3.FORWARD, {"tag": ticks_late})
		await _ticks(ticks_late)
		_hero.flags = HanteiBody.INVULNERABLE
		await _ticks(20)
		_hero.flags = 0
		await _until(func() -> bool: return ticks_late in _bot_verdicts, "the bot's shot is judged")
		await _ticks(20)
	_expect(_bot_verdicts[8].reason == "invulnerable", "a dodge 8 ticks after the shot counts")
	_expect(_bot_verdicts[30].outcome == "hit", "one 30 ticks after does not")


func _only_a_new_token_switches_rewinding() -> void:
	for no_rewind: bool in [true, false]:
		await HanteiDev.join(_player, {"no_rewind": no_rewind})
		await _player.connected
		# What it draws is too old to attack until the new connection brings snapshots.
		await _move(_target, TARGET_PLACE + Vector3.BACK * (1 if no_rewind else 2))
		var verdict := await _shoot("rifle")
		_expect(verdict.outcome == "hit" and verdict.clamped == no_rewind, "the rewind is as the token says")


func _add_body(peer: HanteiPeer, entity: int, place: Vector3, rig: String = "") -> HanteiBody:
	var body := HanteiBody.new()
	body.peer = peer
	body.entity = entity
	body.rig = rig
	var character := Node3D.new()
	character.position = place
	character.add_child(body)
	root.add_child(character)
	return body


## Moves a body on the host, and waits until the player draws it there.
func _move(body: HanteiBody, place: Vector3) -> void:
	(body.get_parent() as Node3D).position = place
	body.teleport()
	await _until(
		func() -> bool: return _sees(body.entity) and _player.body(body.entity).root.origin.is_equal_approx(place),
		"the player sees the move"
	)


func _sees(entity: int) -> bool:
	return entity in _player.entities()


func _shoot(weapon: String, values: Dictionary = {}) -> HanteiVerdict:
	return await _final(_player.attack(HERO, weapon, EYE, Vector3.BACK, values).number)


## An attack's final verdict, with the contacts of those before it too.
func _final(number: int) -> HanteiVerdict:
	await _until(func() -> bool: return number in _verdicts and _verdicts[number][-1].is_final(), "a verdict comes")
	var verdict: HanteiVerdict = _verdicts[number].pop_back()
	for earlier: HanteiVerdict in _verdicts[number]:
		verdict.contacts.append_array(earlier.contacts)
	_verdicts.erase(number)
	return verdict


static func _damages(verdict: HanteiVerdict) -> Array:
	return verdict.hits().map(func(hit: HanteiContact) -> float: return snappedf(hit.damage, 0.125))


func _until(holds: Callable, what: String) -> void:
	var deadline_ms := Time.get_ticks_msec() + PATIENCE_MS
	while not holds.call():
		if Time.get_ticks_msec() > deadline_ms:
			_expect(false, what)
			return
		await process_frame
