class_name Yard
extends RefCounted
## A level with every kind of collision, which no turn or mirror maps onto itself.


static func build() -> Node3D:
	var yard := Node3D.new()
	yard.name = "Yard"
	var hull := ConvexPolygonShape3D.new()
	hull.points = [Vector3(0, 0, 0), Vector3(3, 0, 0), Vector3(0, 4, 0), Vector3(0, 0, 2), Vector3(2, 2, 2)]
	var hills := HeightMapShape3D.new()
	hills.map_width = 4
	hills.map_depth = 4
	hills.map_data = [0, 0, 0, 0, 0, 2, 0.6, 0, 0, 0.4, 1.5, 0, 0, 0, 0, 0]
	# Its rim is underground, since Godot's rays pass through the back of a face and Hantei's do not.
	yard.add_child(_solid(hills, Vector3(10, -1.1, 4)))
	var shapes: Array[Shape3D] = [
		BoxShape3D.new(), SphereShape3D.new(), CapsuleShape3D.new(), CylinderShape3D.new(), hull,
		PrismMesh.new().create_trimesh_shape(),
	]
	var terrace := Node3D.new()
	terrace.transform = Transform3D(Basis(Vector3.UP, 0.4), Vector3(3, 1, -2))
	yard.add_child(terrace)
	for i: int in shapes.size():
		var body := _solid(shapes[i], Vector3(i * 5 - 12, 1, i))
		body.rotation = Vector3(0.1 * i, i, 0.2)
		terrace.add_child(body)
	yard.add_child(_solid(WorldBoundaryShape3D.new(), Vector3(0, -1, 0)))

	var disabled := _solid(BoxShape3D.new(), Vector3(0, 2, 9))
	disabled.get_child(0).disabled = true
	yard.add_child(disabled)

	var block := CSGBox3D.new()
	block.size = Vector3(3, 3, 1)
	block.position = Vector3(-6, 2, -9)
	block.use_collision = true
	var window := CSGBox3D.new()
	window.size = Vector3(1, 1, 2)
	window.operation = CSGShape3D.OPERATION_SUBTRACTION
	block.add_child(window)
	yard.add_child(block)

	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [hull, Transform3D(Basis.IDENTITY, Vector3(0.3, 0, 0))])
	grid.set_cell_item(Vector3i(4, 0, -6), 0, 16)
	yard.add_child(grid)
	return yard


static func _solid(shape: Shape3D, place: Vector3) -> StaticBody3D:
	var collision := CollisionShape3D.new()
	collision.shape = shape
	collision.position.y = 0.25
	var body := StaticBody3D.new()
	body.position = place
	if shape is SphereShape3D or shape is CapsuleShape3D or shape is CylinderShape3D:
		body.set_meta("is_round", true)
	body.add_child(collision)
	return body
