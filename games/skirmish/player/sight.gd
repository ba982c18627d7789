class_name Sight
extends Node3D
## Says what an attack meets on the player's screen. It asks Godot's physics, about the level's own collision and
## capsule shapes on the skeletons that Godot draws. It makes no Hantei query.

const LAYER: int = 2
const RANGE_M: float = 100.0

var puppets: Array[Puppet] = []

var _anatomy: Anatomy
## For each puppet, one physics body for each capsule.
var _bodies: Dictionary[Puppet, Array] = {}


func _init(anatomy: Anatomy) -> void:
	_anatomy = anatomy


func add_puppet(puppet: Puppet) -> void:
	puppets.append(puppet)
	_bodies[puppet] = []
	for _capsule: Anatomy.Capsule in _anatomy.capsules:
		var shape := CollisionShape3D.new()
		shape.shape = CapsuleShape3D.new()
		var body := StaticBody3D.new()
		body.set_meta("entity", puppet.body.entity)
		body.add_child(shape)
		add_child(body)
		_bodies[puppet].append(body)


## The point at which a ray ends, and the entity that it meets, or 0. [param swell_m] is added to every radius.
func trace(origin: Vector3, direction: Vector3, swell_m: float = 0.0) -> Dictionary:
	for puppet: Puppet in puppets:
		_place_shapes(puppet, swell_m)
	var far := origin + direction.normalized() * RANGE_M
	var ray := PhysicsRayQueryParameters3D.create(origin, far, Arena.LAYER | LAYER)
	ray.hit_from_inside = true
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	return {"point": hit.get("position", far), "entity": hit.collider.get_meta("entity", 0) if hit else 0}


## The entities that a blade touches in any of these poses. Each pose is the two ends of its axis.
func cut_by(poses: Array[PackedVector3Array], radius_m: float) -> Array[int]:
	for puppet: Puppet in puppets:
		_place_shapes(puppet, 0.0)
	var blade := CapsuleShape3D.new()
	blade.radius = radius_m
	blade.height = poses[0][0].distance_to(poses[0][1]) + radius_m * 2
	var entities: Array[int] = []
	for ends: PackedVector3Array in poses:
		_add_reached(entities, blade, Shapes.between(ends[0], ends[1]), ends[0])
	return entities


## The entities that a blast reaches.
func caught_by(centre: Vector3, radius_m: float) -> Array[int]:
	for puppet: Puppet in puppets:
		_place_shapes(puppet, 0.0)
	var blast := SphereShape3D.new()
	blast.radius = radius_m
	var entities: Array[int] = []
	_add_reached(entities, blast, Transform3D(Basis.IDENTITY, centre), centre)
	return entities


## The ends of a capsule in the world, as drawn. There are none if its limb is hidden.
func ends_of(puppet: Puppet, capsule: Anatomy.Capsule) -> PackedVector3Array:
	var skeleton := puppet.skeleton
	var ends := PackedVector3Array()
	for end: int in 2:
		var pose := skeleton.global_transform * skeleton.get_bone_global_pose(capsule.bones[end])
		var rest := skeleton.global_transform * skeleton.get_bone_global_rest(capsule.bones[end])
		var rest_scale := rest.basis.get_scale()
		if pose.basis.get_scale().length() < rest_scale.length() * Puppet.SEVERED_SCALE * 10:
			return PackedVector3Array()
		ends.append(pose * (capsule.points[end] / rest_scale))
	return ends


## Adds each entity that has a capsule which overlaps a shape, and which the level does not hide from a point.
func _add_reached(entities: Array[int], shape: Shape3D, place: Transform3D, from: Vector3) -> void:
	var space := get_world_3d().direct_space_state
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = shape
	query.transform = place
	query.collision_mask = LAYER
	for overlap: Dictionary in space.intersect_shape(query, puppets.size() * _anatomy.capsules.size()):
		var entity: int = overlap.collider.get_meta("entity")
		var middle: Vector3 = PhysicsServer3D.body_get_state(overlap.rid, PhysicsServer3D.BODY_STATE_TRANSFORM).origin
		if entity not in entities and not space.intersect_ray(PhysicsRayQueryParameters3D.create(from, middle, Arena.LAYER)):
			entities.append(entity)


func _place_shapes(puppet: Puppet, swell_m: float) -> void:
	for part: int in _anatomy.capsules.size():
		var capsule := _anatomy.capsules[part]
		var body: StaticBody3D = _bodies[puppet][part]
		var ends := ends_of(puppet, capsule) if puppet.is_target() else PackedVector3Array()
		body.collision_layer = 0 if ends.is_empty() else LAYER
		if ends.is_empty():
			continue
		var radius := capsule.radius + swell_m
		var size := {"radius": radius, "height": ends[0].distance_to(ends[1]) + radius * 2}
		# Nodes would tell the physics server only after this frame's scripts.
		PhysicsServer3D.shape_set_data(body.get_child(0).shape.get_rid(), size)
		PhysicsServer3D.body_set_state(
			body.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM, Shapes.between(ends[0], ends[1])
		)
