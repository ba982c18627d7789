class_name Shapes
extends RefCounted
## Plain materials and meshes.


static func paint(colour: Color, glows: bool = false) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	if glows:
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	if colour.a < 1.0:
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	return material


static func box(size: Vector3, centre: Vector3, material: Material) -> MeshInstance3D:
	var mesh := BoxMesh.new()
	mesh.size = size
	return _instance(mesh, centre, material)


static func ball(radius: float, centre: Vector3, material: Material) -> MeshInstance3D:
	var mesh := SphereMesh.new()
	mesh.radius = radius
	mesh.height = radius * 2
	mesh.radial_segments = 16
	mesh.rings = 8
	return _instance(mesh, centre, material)


## Midway between two points, with +Y from the first to the second.
static func between(a: Vector3, b: Vector3) -> Transform3D:
	var along := a.direction_to(b) if a.distance_to(b) > 1e-5 else Vector3.UP
	var side := along.cross(Vector3.RIGHT if absf(along.x) < 0.7 else Vector3.BACK).normalized()
	return Transform3D(side, along, side.cross(along), (a + b) / 2)


static func _instance(mesh: Mesh, centre: Vector3, material: Material) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.position = centre
	instance.material_override = material
	return instance
