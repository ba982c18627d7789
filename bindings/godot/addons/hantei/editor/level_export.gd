@tool
class_name HanteiLevelExport
extends RefCounted
## Collects a scene's static collision as a Wavefront OBJ, in world space. Godot's axes are Hantei's.
## A node's `hantei_material` metadata names the material of all the collision at and below it.

## Half the side of the square that stands for an endless plane.
const PLANE_REACH_M: float = 1000.0

## The paths of the nodes whose collision could not be taken.
var skipped := PackedStringArray()
var triangle_count: int = 0

var _lines := PackedStringArray()


## [param scene] must be inside the tree.
func _init(scene: Node) -> void:
	_visit(scene, "solid")


func text() -> String:
	return "\n".join(_lines) + "\n"


func _visit(node: Node, material: String) -> void:
	material = node.get_meta("hantei_material", material)
	if node is StaticBody3D and node is not AnimatableBody3D and not _is_body(node):
		_add_static_body(node, material)
	elif node is CSGShape3D and node.is_root_shape() and node.use_collision:
		_add(node, _faces(node.bake_collision_shape()), node.global_transform, material)
	elif node is GridMap and node.mesh_library != null:
		_add_grid(node, material)
	if not _is_body(node):
		for child: Node in node.get_children():
			_visit(child, material)


## A door or a prop that is a body of the match is no part of the level.
static func _is_body(node: Node) -> bool:
	return node.get_children().any(func(child: Node) -> bool: return child is HanteiBody)


func _add_static_body(body: StaticBody3D, material: String) -> void:
	for shape_owner: int in body.get_shape_owners():
		if body.is_shape_owner_disabled(shape_owner):
			continue
		var place := body.global_transform * body.shape_owner_get_transform(shape_owner)
		for i: int in body.shape_owner_get_shape_count(shape_owner):
			_add(body, _faces(body.shape_owner_get_shape(shape_owner, i)), place, material)


func _add_grid(grid: GridMap, material: String) -> void:
	for cell: Vector3i in grid.get_used_cells():
		var turn := grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
		var place := grid.global_transform * Transform3D(turn, grid.map_to_local(cell))
		# Shapes alternate with their transforms.
		var shapes := grid.mesh_library.get_item_shapes(grid.get_cell_item(cell))
		for i: int in range(0, shapes.size(), 2):
			_add(grid, _faces(shapes[i]), place * shapes[i + 1], material)


func _add(node: Node, faces: PackedVector3Array, place: Transform3D, material: String) -> void:
	if faces.is_empty():
		skipped.append(node.get_path())
		return
	# The bake leaves out objects with certain names, so they are numbered instead.
	_lines.append_array(["o shape%d" % triangle_count, "usemtl " + material])
	for corner: Vector3 in place * faces:
		_lines.append("v %.5f %.5f %.5f" % [corner.x, corner.y, corner.z])
	# Godot's front faces are clockwise and OBJ's are anticlockwise. A mirror swaps the two.
	var order := [1, 3, 2] if place.basis.determinant() > 0 else [1, 2, 3]
	for _corner: int in range(0, faces.size(), 3):
		_lines.append("f %d %d %d" % order.map(func(i: int) -> int: return triangle_count * 3 + i))
		triangle_count += 1


## A shape's triangles, clockwise from outside.
static func _faces(shape: Shape3D) -> PackedVector3Array:
	if shape is ConcavePolygonShape3D:
		return shape.get_faces()
	if shape is WorldBoundaryShape3D:
		var square := PlaneMesh.new()
		square.size = Vector2.ONE * PLANE_REACH_M * 2
		var plane: Plane = shape.plane.normalized()
		return Transform3D(Basis(Quaternion(Vector3.UP, plane.normal)), plane.get_center()) * square.get_faces()
	if shape is ConvexPolygonShape3D:
		return _facing_out(shape.get_debug_mesh().get_faces())
	if shape is HeightMapShape3D:
		return _height_faces(shape)
	var mesh := _primitive(shape)
	return mesh.get_faces() if mesh != null else PackedVector3Array()


static func _primitive(shape: Shape3D) -> PrimitiveMesh:
	var mesh: PrimitiveMesh
	if shape is BoxShape3D:
		mesh = BoxMesh.new()
		mesh.size = shape.size
	elif shape is SphereShape3D:
		mesh = SphereMesh.new()
		mesh.radius = shape.radius
		mesh.height = shape.radius * 2
	elif shape is CapsuleShape3D:
		mesh = CapsuleMesh.new()
		mesh.radius = shape.radius
		mesh.height = shape.height
	elif shape is CylinderShape3D:
		mesh = CylinderMesh.new()
		mesh.top_radius = shape.radius
		mesh.bottom_radius = shape.radius
		mesh.height = shape.height
	return mesh


## Winds each triangle of a convex hull clockwise from outside.
static func _facing_out(faces: PackedVector3Array) -> PackedVector3Array:
	var centre := Vector3.ZERO
	for corner: Vector3 in faces:
		centre += corner / faces.size()
	for i: int in range(0, faces.size(), 3):
		if Plane(faces[i], faces[i + 1], faces[i + 2]).is_point_over(centre):
			var first := faces[i]
			faces[i] = faces[i + 1]
			faces[i + 1] = first
	return faces


static func _height_faces(map: HeightMapShape3D) -> PackedVector3Array:
	var faces := PackedVector3Array()
	var heights := map.map_data
	var centre := Vector3(map.map_width - 1, 0, map.map_depth - 1) / 2
	for z: int in map.map_depth - 1:
		for x: int in map.map_width - 1:
			var corners: Array[Vector3] = []
			for at: Vector2i in [Vector2i(x, z), Vector2i(x + 1, z), Vector2i(x, z + 1), Vector2i(x + 1, z + 1)]:
				corners.append(Vector3(at.x, heights[at.y * map.map_width + at.x], at.y) - centre)
			# A height that is not a number marks a hole.
			if corners.all(func(corner: Vector3) -> bool: return corner.is_finite()):
				faces.append_array([corners[0], corners[1], corners[2], corners[1], corners[3], corners[2]])
	return faces
