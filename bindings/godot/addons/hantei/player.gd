class_name HanteiPlayer
extends HanteiPeer
## A player's side of a match. Before other nodes process a frame, it puts every [HanteiBody] whose peer it is
## where the player should see it. Attack in [method Node._process], to attack what that frame draws.

## The player has been admitted and has snapshots, so it can attack.
signal became_ready
## The result of this player's own attack, at once. A live attack has one for each step that touches something.
signal predicted(prediction: HanteiVerdict)
## A body has entered the player's snapshots. The scene has it an interpolation delay later.
signal body_shown(entity: int)
## A body is still in the match, but is no longer relevant to the player, or does not fit its budget.
signal body_withheld(entity: int)

## Whether the player can attack.
var is_ready: bool = false
## Its number in the match, as the token gave it.
var number: int = 0
## The match time that this frame draws. Show a contact once this has reached its [member HanteiContact.time].
var view_time: int = 0


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = -1000


func _process(_delta: float) -> void:
	if game == null:
		return
	_update()
	_bodies_due.emit()
	var state: Dictionary = _native.client()
	var was_ready := is_ready
	is_ready = state.ready
	number = state.player
	view_time = state.view
	_poll()
	if is_ready and not was_ready:
		became_ready.emit()


## Attacks, and returns the prediction. It is null if no attack was made, as during the weapon's cooldown.
## [param origin] is the attacker's eye, or its root for a melee move. [param values] may have a tag, and the
## fields of hantei_values, such as speed_mps.
func attack(
	attacker: int, weapon: String, origin: Vector3, direction: Vector3, values: Dictionary = {}
) -> HanteiVerdict:
	var fields := _attack_fields(attacker, weapon, origin, direction, values)
	if fields.is_empty():
		return null
	var result: Variant = _native.client_attack(fields)
	if result is not Dictionary:
		_check(result, [Status.NOT_READY, Status.COOLING_DOWN, Status.FULL])
		return null
	_pump()
	var prediction := HanteiVerdict.new(result, game)
	predicted.emit(prediction)
	return prediction


## Begins to hold a weapon that has a charge. The body's next attack with it spends the charge.
func charge(attacker: int, weapon: String) -> bool:
	var index := _find_weapon(weapon)
	return index >= 0 and _check(_native.charge(attacker, index), [Status.NOT_READY, Status.FULL])


## Moves a live swing, beam or flame. It is false once the attack has ended.
func steer(attack_number: int, origin: Vector3, direction: Vector3) -> bool:
	var status: Variant = _native.steer(attack_number, origin, direction)
	return _check(status, [Status.NOT_FOUND, Status.NOT_READY, Status.FULL]) or status == Status.FULL


## The cooldown_ms until the body can use the weapon, and its charge_ms so far. It is empty until the player is ready.
func readiness(entity: int, weapon: String) -> Dictionary:
	var index := _find_weapon(weapon)
	return {} if index < 0 else _result(_native.readiness(entity, index), {})


func _create() -> int:
	return _native.create_client()


func _dispatch(event: Dictionary) -> void:
	match event.type:
		Event.PREDICTION:
			predicted.emit(HanteiVerdict.new(event.verdict, game))
		Event.BODY_SHOWN:
			body_shown.emit(event.entity)
		Event.BODY_WITHHELD:
			body_withheld.emit(event.entity)
		_:
			super(event)
