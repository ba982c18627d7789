class_name Fighter
extends Walker
## A character on the host, which keeps its health and its limbs. The add-on gives its pose to the match.

const FULL_HEALTH: Dictionary[Cast.Team, float] = {Cast.Team.HERO: 100, Cast.Team.BOTS: 160, Cast.Team.ZOMBIES: 220}
const LIMB_HEALTH: float = 25.0

var body := HanteiBody.new()
var health: float

## The damage that each limb has taken, by its top bone.
var _wounds: Dictionary[int, float] = {}


func _init(cast: Cast, host: HanteiHost, entity: int) -> void:
	super(cast, entity)
	body.peer = host
	body.entity = entity
	body.team = Cast.team_of(entity)
	model.add_child(body)
	health = FULL_HEALTH[body.team]


func _ready() -> void:
	model.transform = body.root_offset().affine_inverse()
	super()


func is_alive() -> bool:
	return body.flags & HanteiBody.DEAD == 0


## Applies a hit, and returns whether it took the last of the health, or the last leg.
func take(hit: HanteiContact) -> bool:
	if hit.life != body.life or not is_alive():
		return false
	var limb := _anatomy.limb_of(hit.part)
	if body.team == Cast.Team.ZOMBIES and limb >= 0:
		_wounds[limb] = _wounds.get(limb, 0.0) + hit.damage
		if _wounds[limb] >= LIMB_HEALTH:
			for part: int in _anatomy.parts_below(limb):
				body.switch_part(part, false)
	health -= hit.damage
	return health <= 0 or not body.parts_off.is_empty() and _anatomy.is_legless(body.parts_off)


func heal() -> void:
	health = FULL_HEALTH[body.team]
	_wounds.clear()
