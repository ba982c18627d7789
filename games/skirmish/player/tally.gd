class_name Tally
extends RefCounted
## Compares what [Sight] saw each attack hit with the server's verdict. docs/godot.md defines the figures.

## Godot blends bones and the server blends capsules' ends, so between two snapshots their outlines differ a little.
const GRAZE_M: float = 0.002


class Attack:
	var weapon: String
	## The entities that it was seen to hit, and those that its verdicts hit.
	var seen: Array[int] = []
	var hit: Array[int] = []
	## Of a shot: what it meets if every capsule is GRAZE_M thicker, and thinner.
	var grazed: Array[int] = []


var figures: Dictionary[String, int] = {
	"attacks": 0, "shots": 0, "seen_hits": 0, "seen_hits_confirmed": 0, "false_hits": 0, "grazes": 0, "lost": 0,
	"clamped": 0, "clamped_unseen_hits": 0, "refused": 0, "limbs_lost": 0,
	"grenade_seen_hits": 0, "grenade_confirmed": 0, "grenade_unseen_hits": 0,
	"greatsword_seen_hits": 0, "greatsword_confirmed": 0, "greatsword_unseen_hits": 0,
}
## For each of the latest seen hits of the rifle, whether it was confirmed.
var recent: Array[bool] = []

## The attacks that await their final verdict, by number.
var _awaited: Dictionary[int, Attack] = {}
## Every swing and grenade. Its verdict can come before the frame that shows it, so [method report] compares them.
var _live: Dictionary[int, Attack] = {}


func add_attack(prediction: HanteiVerdict) -> void:
	var attack := Attack.new()
	attack.weapon = prediction.weapon
	figures.attacks += 1
	_awaited[prediction.number] = attack
	if attack.weapon != "rifle":
		_live[prediction.number] = attack


## Call it in the frame of the shot. It returns where the shot ends on the screen.
func add_shot(prediction: HanteiVerdict, sight: Sight, origin: Vector3, direction: Vector3) -> Vector3:
	add_attack(prediction)
	var shot := _awaited[prediction.number]
	var met := sight.trace(origin, direction)
	if met.entity != 0:
		shot.seen.append(met.entity)
	for swell_m: float in [GRAZE_M, -GRAZE_M]:
		shot.grazed.append(sight.trace(origin, direction, swell_m).entity)
	figures.shots += 1
	figures.seen_hits += shot.seen.size()
	return met.point


## Notes the bodies that this frame shows a swing or a blast touching.
func add_touched(number: int, entities: Array[int]) -> void:
	for entity: int in entities:
		if entity not in _live[number].seen:
			_live[number].seen.append(entity)


func add_verdict(verdict: HanteiVerdict) -> void:
	if verdict.attacker != Cast.HERO or verdict.number not in _awaited:
		return
	var attack := _awaited[verdict.number]
	for hit: HanteiContact in verdict.hits():
		# Of a grenade only the blast is compared, and Sight has no shapes on the hero.
		var is_blast_on_enemy := hit.kind == HanteiContact.Kind.SPLASHED and hit.entity != Cast.HERO
		if hit.entity not in attack.hit and (attack.weapon != "grenade" or is_blast_on_enemy):
			attack.hit.append(hit.entity)
	if not verdict.is_final():
		return
	figures.lost += int(verdict.outcome == "unanswered")
	figures.refused += int(verdict.outcome == "refused")
	figures.clamped += int(verdict.clamped)
	if attack.weapon == "rifle":
		_compare_shot(attack, verdict.clamped)
	_awaited.erase(verdict.number)


func is_settled() -> bool:
	return _awaited.is_empty()


## The figures, with the attacks that still await a verdict counted as lost.
func report() -> Dictionary:
	var result := figures.merged({"lost": figures.lost + _awaited.size()}, true)
	for attack: Attack in _live.values():
		var confirmed := attack.seen.filter(attack.hit.has).size()
		result[attack.weapon + "_seen_hits"] += attack.seen.size()
		result[attack.weapon + "_confirmed"] += confirmed
		result[attack.weapon + "_unseen_hits"] += attack.hit.size() - confirmed
	return result


func _compare_shot(shot: Attack, is_clamped: bool) -> void:
	for victim: int in shot.seen:
		figures.seen_hits_confirmed += int(victim in shot.hit)
		recent.append(victim in shot.hit)
		recent = recent.slice(-50)
	for victim: int in shot.hit:
		if victim in shot.seen:
			continue
		if is_clamped:
			figures.clamped_unseen_hits += 1
		else:
			figures.false_hits += 1
			figures.grazes += int(victim in shot.grazed)
