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
	_player.judged.connect(func(verdict: HanteiVerdict) -> void:
		if verdict.attacker == HERO:
			_verdicts.get_or_add(verdict.number, []).append(verdict))
	_host.judged.connect(func(verdict: HanteiVerdict) -> void: _bot_verdicts[verdict.tag] = verdict)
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
	for detonates: bool in [true, false]:
		var number := _player.attack(HERO, "bomb", EYE, Vector3.BACK).number
		await _ticks(10)
		var flying := _player.live_attacks()
		_expect(flying.size() == 1 and flying[0].number == number and flying[0].weapon == "bomb", "the bomb is drawn")
		_expect(_player.end(number, detonates), "the bomb is ended")
		var verdict := await _final(number)
		if detonates:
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
	body.teleported()
	await _until(
		func() -> bool: return _sees(body.entity) and _player.describe(body.entity).root.origin.is_equal_approx(place),
		"the player sees the move"
	)


func _sees(entity: int) -> bool:
	return entity in _player.entities()


func _shoot(weapon: String) -> HanteiVerdict:
	return await _final(_player.attack(HERO, weapon, EYE, Vector3.BACK).number)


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
