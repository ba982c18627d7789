class_name Effects
extends Node3D
## Tracers, grenades, explosions and wounds, all from the add-on's signals and queries.

var _player: HanteiPlayer
var _grenades: Array[MeshInstance3D] = []


func _init(player: HanteiPlayer) -> void:
	_player = player
	player.predicted.connect(_on_predicted)
	player.launched.connect(_on_launched)


func _process(_delta: float) -> void:
	var flying := _player.live_attacks().filter(func(each: Dictionary) -> bool: return each.weapon == "grenade")
	while _grenades.size() < flying.size():
		_grenades.append(Shapes.ball(0.1, Vector3.ZERO, Shapes.paint(Color("33422a"))))
		add_child(_grenades[-1])
	for i: int in _grenades.size():
		_grenades[i].visible = i < flying.size()
		if _grenades[i].visible:
			_grenades[i].position = flying[i].position


func tracer(from: Vector3, to: Vector3, colour: Color = Color(1, 0.9, 0.5, 0.9)) -> void:
	var streak := Shapes.box(Vector3(0.015, from.distance_to(to), 0.015), Vector3.ZERO, Shapes.paint(colour, true))
	streak.transform = Shapes.between(from, to)
	_fade(streak, 0.25)


func blast(centre: Vector3) -> void:
	var ball := Shapes.ball(Blasts.RADIUS_M, centre, Shapes.paint(Color(1, 0.55, 0.15, 0.7), true))
	_fade(ball, 0.45).tween_property(ball, "scale", Vector3.ONE, 0.25).from(Vector3.ONE * 0.2)


func drop_limb(where: Vector3) -> void:
	var size := Vector3(0.11, 0.55, 0.11)
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	var limb := RigidBody3D.new()
	limb.add_child(shape)
	limb.add_child(Shapes.box(size, Vector3.ZERO, Shapes.paint(Cast.COLOURS[Cast.Team.ZOMBIES])))
	limb.collision_layer = 0
	limb.position = where
	limb.linear_velocity = Vector3(randfn(0, 1), 2, randfn(0, 1))
	limb.angular_velocity = Vector3(randfn(0, 5), 0, randfn(0, 5))
	add_child(limb)
	get_tree().create_timer(5.0).timeout.connect(limb.queue_free)


func _on_predicted(prediction: HanteiVerdict) -> void:
	for contact: HanteiContact in prediction.contacts:
		if contact.hit:
			_fade(Shapes.ball(0.07, contact.point, Shapes.paint(Color(0.8, 0, 0, 0.95), true)), 0.3)
		elif contact.kind == HanteiContact.Kind.STOPPED:
			_fade(Shapes.ball(0.05, contact.point, Shapes.paint(Color(0.2, 0.2, 0.2, 0.9), true)), 1.0)


func _on_launched(launch: HanteiLaunch) -> void:
	var direction := launch.direction.normalized()
	if launch.weapon == "bot_rifle":
		var start := launch.origin + direction * 0.6
		var far := start + direction * 40
		tracer(start, _player.raycast(start, far).get("point", far), Color(1, 0.3, 0.2, 0.9))
	elif launch.weapon == "claw":
		var side := direction.cross(Vector3.UP) * 0.5 + Vector3.UP * 0.2
		tracer(launch.origin + direction * 0.8 + side, launch.origin + direction * 0.8 - side, Color(0.6, 1, 0.3, 0.9))


func _fade(shape: MeshInstance3D, seconds: float) -> Tween:
	shape.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(shape)
	var tween := shape.create_tween().set_parallel()
	tween.tween_property(shape.material_override, "albedo_color:a", 0.0, seconds)
	# It is drawn at least once, however long a frame takes.
	tween.pause()
	get_tree().process_frame.connect(tween.play, CONNECT_ONE_SHOT)
	tween.finished.connect(shape.queue_free)
	return tween
