extends Suite
## Tests the add-on on an embedded match, against Godot's own physics and skeletons. The argument is the `hantei` tool.

const FOLDER: String = "res://baked"
## The rounding of poses, which the game file's precision_m bounds.
const PRECISION_M: float = 0.02


## Lifts the head, as inverse kinematics might. Scripts do not see its effect outside the skeleton's update.
class Lift:
	extends SkeletonModifier3D
	var metres: float = 0.0

	func _process_modification_with_delta(_delta: float) -> void:
		var head := get_skeleton().find_bone("Head")
		var pose := get_skeleton().get_bone_global_pose(head)
		get_skeleton().set_bone_global_pose(head, pose.translated(Vector3.UP * metres))


var _host := HanteiHost.new()
var _yard := Yard.build()
var _guard := Node3D.new()
var _body := HanteiBody.new()
var _skeleton: Skeleton3D


func _tests() -> Array[Callable]:
	return [
		_the_rig_records_the_turn_and_shift_of_its_fit,
		_the_level_lines_up_with_godots_physics,
		_a_tick_has_that_ticks_animation_and_place,
		_a_tick_has_the_effect_of_modifiers,
		_a_shot_is_launched_and_judged_and_passes_a_part_that_is_off,
		_a_body_leaves_with_its_node,
		_mistakes_are_explained,
	]


## The character faces +X and stands off its origin, so the fit has to turn and shift it.
func _set_up() -> void:
	var model := Mannequin.new().build()
	model.transform = Transform3D(Basis(Vector3.UP, PI / 2), Vector3(2, 0, 1))
	_skeleton = model.get_node("Skeleton")
	_guard.name = "TallGuard"
	_guard.position = Vector3(40, 0, 40)
	_guard.add_child(model)
	_yard.add_child(_guard)
	root.add_child(_yard)
	await _ticks(3)
	_save_for_the_editor()

	var baker := HanteiBaker.new(FOLDER)
	baker.tool_path = OS.get_cmdline_user_args()[0]
	_expect(baker.export_level(_yard) and baker.fit_rig(_guard, "guard") and baker.bake(), baker.output)
	_host.embedded = true
	_host.game_file = FOLDER.path_join("game.hgame")
	root.add_child(_host)
	_body.peer = _host
	_guard.add_child(_body)
	await _ticks(3)


func _save_for_the_editor() -> void:
	for node: Node in _yard.find_children("*", "", true, false):
		node.owner = _yard
	var scene := PackedScene.new()
	scene.pack(_yard)
	ResourceSaver.save(scene, "res://yard.scn")


func _the_rig_records_the_turn_and_shift_of_its_fit() -> void:
	var offset := _body.root_offset()
	_expect(offset.basis.z.is_equal_approx(Vector3.RIGHT), "the root faces +X, as the model does")
	_expect(offset.origin.distance_to(Vector3(2, 0, 1)) < 0.1, "the root is at the model's feet")
	var rig: Dictionary = _host.game.rigs[0]
	var head: Dictionary = rig.capsules[_body.find_part("head")]
	_expect(rig.bones[head.bone_a].name == "Head" and rig.bones[head.bone_b].name == "Head", "a capsule has its bones")


func _the_level_lines_up_with_godots_physics() -> void:
	seed(1)
	var met: Dictionary[Object, int] = {}
	var worst := 0.0
	var round_gaps: Array[float] = []
	const RAYS: int = 20000
	for _ray: int in RAYS:
		var from := Vector3(randf_range(-20, 28), 12, randf_range(-20, 20))
		var to := Vector3(randf_range(-14, 28), -2, randf_range(-14, 10))
		var theirs := root.world_3d.direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))
		met[theirs.collider] = met.get(theirs.collider, 0) + 1
		var gap: float = _host.raycast(from, to).get("point", Vector3.INF).distance_to(theirs.position)
		if theirs.collider.has_meta("is_round"):
			round_gaps.append(gap)
		else:
			worst = maxf(worst, gap)
	var grazing := round_gaps.filter(func(gap: float) -> bool: return gap > 0.01).size()
	print("  %d rays; on flat faces at most %.5f m apart" % [RAYS, worst])
	print("  on round shapes %d of %d are over 1 cm apart" % [grazing, round_gaps.size()])
	_expect(met.size() == 10 and met.values().min() > 10, "each of the ten solids is met by over ten rays")
	_expect(worst < 0.005, "rays end at the same points on flat faces")
	# A round shape became triangles, so a ray that grazes it can differ.
	_expect(grazing < round_gaps.size() * 0.05, "nearly all rays end at the same points on round shapes")


func _a_tick_has_that_ticks_animation_and_place() -> void:
	var animation: AnimationPlayer = _guard.find_child("Animation")
	animation.get_animation("run").loop_mode = Animation.LOOP_LINEAR
	animation.play("run")
	var worst := 0.0
	var least_step := INF
	var last := Vector3.ZERO
	for _tick: int in 30:
		_guard.rotate_y(0.1)
		_guard.position.x += 0.3
		await _ticks(1)
		for bone: String in ["LeftFoot", "RightLowerArm", "Head"]:
			worst = maxf(worst, _judged(bone).distance_to(_drawn(bone)))
		var foot := _skeleton.get_bone_global_pose(_skeleton.find_bone("LeftFoot")).origin
		least_step = minf(least_step, foot.distance_to(last))
		last = foot
	print("  bones are at most %.4f m off; the foot moves at least %.4f m a tick" % [worst, least_step])
	_expect(worst < PRECISION_M, "the match has the skeleton's bones")
	_expect(least_step > 0, "the animation advances in every tick")
	animation.pause()


func _a_tick_has_the_effect_of_modifiers() -> void:
	var before := _judged("Head")
	var lift := Lift.new()
	_skeleton.add_child(lift)
	for metres: float in [0.2, 0.4]:
		lift.metres = metres
		await _ticks(1)
		_expect(_judged("Head").distance_to(before + Vector3.UP * metres) < PRECISION_M, "the head is lifted")
	lift.free()


func _a_shot_is_launched_and_judged_and_passes_a_part_that_is_off() -> void:
	var shooter := Node3D.new()
	var body := HanteiBody.new()
	body.peer = _host
	body.entity = 2
	shooter.position = Vector3(60, 0, 60)
	shooter.add_child(body)
	root.add_child(shooter)
	var tags: Array[int] = []
	_host.launched.connect(func(launch: HanteiLaunch) -> void: tags.append(launch.tag))
	await _ticks(3)

	var hits := (await _shoot_head(77)).hits()
	_expect(hits.size() == 1 and hits[0].entity == 1 and hits[0].group == "head", "the head is hit")
	_expect(tags == [77], "the launch has the attack's tag")
	for part_name: String in _host.game.rigs[0].parts:
		if part_name.begins_with("head"):
			_body.switch_part(_body.find_part(part_name), false)
	await _ticks(3)
	_expect((await _shoot_head(78)).outcome == "miss", "a head that is off is missed")
	_body.respawn()
	await _ticks(3)
	_expect((await _shoot_head(79)).outcome == "hit", "a new life has its head")
	shooter.free()


func _a_body_leaves_with_its_node() -> void:
	await _ticks(2)
	_expect(_host.entities() == PackedInt64Array([1]), "only the guard is left")


func _mistakes_are_explained() -> void:
	_host.attack(1, "riffle", Vector3.ZERO, Vector3.UP)
	_expect_error("no weapon 'riffle'. It has: rifle")
	_host.attack(1, "rifle", Vector3.ZERO, Vector3.UP, {"sped_mps": 3})
	_expect_error("unknown key")
	_host.attack(1, "rifle", Vector3.ZERO, Vector3.UP, {"added_velocity": []})
	_expect_error("wrong type")
	_host.attack(1, "rifle", Vector3.ZERO, Vector3.ZERO)
	_expect_error("direction")
	_host.load_game("not a game".to_utf8_buffer())
	_expect_error("Hantei: ")
	_body.rig = "ghost"
	await _ticks(3)
	_expect_error("no rig 'ghost'")
	_skeleton.set_bone_rest(_skeleton.find_bone("Head"), Transform3D(Basis.IDENTITY, Vector3.UP))
	_body.rig = "guard"
	await _ticks(3)
	_expect_error("fit the rig again")
	_skeleton.set_bone_name(_skeleton.find_bone("Head"), "Skull")
	_body.rig = "guard"
	await _ticks(3)
	_expect_error("lacks bones of the rig 'guard': Head")


func _shoot_head(tag: int) -> HanteiVerdict:
	_host.attack(2, "rifle", _drawn("Head") + Vector3(3, 0.05, 0), Vector3.LEFT, {"tag": tag})
	return await _host.verdict_received


func _drawn(bone: String) -> Vector3:
	return _skeleton.global_transform * _skeleton.get_bone_global_pose(_skeleton.find_bone(bone)).origin


func _judged(bone: String) -> Vector3:
	var index: int = _host.game.rigs[0].bones.find_custom(func(each: Dictionary) -> bool: return each.name == bone)
	return _host.body(1).root * _host.bones(1)[index].origin
