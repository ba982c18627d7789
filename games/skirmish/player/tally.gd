class_name Tally
extends RefCounted
## Compares what [Sight] saw each rifle shot hit with the server's verdict. docs/godot.md defines the figures.

## Godot blends bones and the server blends capsules' ends, so between two snapshots their outlines differ a little.
const GRAZE_M: float = 0.002

var figures: Dictionary[String, int] = {
	"attacks": 0, "shots": 0, "seen_hits": 0, "seen_hits_confirmed": 0, "false_hits": 0, "grazes": 0, "lost": 0,
	"clamped": 0, "clamped_unseen_hits": 0, "refused": 0, "grenade_hits": 0, "greatsword_hits": 0,
	"limbs_lost": 0,
}
## For each of the latest seen hits, whether it was confirmed.
var recent: Array[bool] = []

## What was seen of each attack that awaits its final verdict, by its number.
var _awaited: Dictionary[int, Dictionary] = {}


func add_attack(number: int) -> void:
	figures.attacks += 1
	_awaited[number] = {}


## Call it in the frame of the shot. It returns where the shot ends on the screen.
func add_shot(number: int, sight: Sight, origin: Vector3, direction: Vector3) -> Vector3:
	add_attack(number)
	var seen := sight.trace(origin, direction)
	var grazed := [sight.trace(origin, direction, GRAZE_M).entity, sight.trace(origin, direction, -GRAZE_M).entity]
	_awaited[number] = {"victim": seen.entity, "grazed": grazed}
	figures.shots += 1
	figures.seen_hits += int(seen.entity != 0)
	return seen.point


func add_verdict(verdict: HanteiVerdict) -> void:
	if verdict.attacker != Cast.HERO or verdict.number not in _awaited:
		return
	var victims := verdict.hits().map(func(hit: HanteiContact) -> int: return hit.entity)
	if verdict.weapon != "rifle":
		figures[verdict.weapon + "_hits"] += int(not victims.is_empty())
	if not verdict.is_final():
		return
	figures.lost += int(verdict.outcome == "unanswered")
	figures.refused += int(verdict.outcome == "refused")
	figures.clamped += int(verdict.clamped)
	if verdict.weapon == "rifle":
		_compare(_awaited[verdict.number], victims, verdict.clamped)
	_awaited.erase(verdict.number)


func is_settled() -> bool:
	return _awaited.is_empty()


## The figures, with the attacks that still await a verdict counted as lost.
func report() -> Dictionary:
	return figures.merged({"lost": figures.lost + _awaited.size()}, true)


func _compare(seen: Dictionary, victims: Array, is_clamped: bool) -> void:
	if seen.victim != 0:
		figures.seen_hits_confirmed += int(seen.victim in victims)
		recent.append(seen.victim in victims)
		recent = recent.slice(-50)
	for victim: int in victims:
		if victim == seen.victim:
			continue
		if is_clamped:
			figures.clamped_unseen_hits += 1
		else:
			figures.false_hits += 1
			figures.grazes += int(victim in seen.grazed)
