class_name Arena
extends Node3D
## The level: a walled yard with pillars and crates. The host and the player each have one.

## From the centre to a wall.
const REACH_M: float = 18.0
const LAYER: int = 1


func _init() -> void:
	var side := REACH_M * 2
	_add_box(Vector3(side, 1, side), Vector3(0, -0.5, 0), 0, _tiles(Color("8d8a7c")))
	var stone := _tiles(Color("a39c8f"))
	var wood := Shapes.paint(Color("9a6a3a"))
	for quarter: int in 4:
		var yaw := quarter * PI / 2
		_add_box(Vector3(side + 1, 3.5, 1), Vector3(0, 1.75, REACH_M).rotated(Vector3.UP, yaw), yaw, stone)
		_add_box(Vector3(1.2, 5, 1.2), Vector3(8, 2.5, 8).rotated(Vector3.UP, yaw), yaw, stone)
		_add_box(Vector3.ONE * 1.2, Vector3(3, 0.6, 13).rotated(Vector3.UP, yaw), yaw + 0.5, wood)


## The sky and the sun, which only the player needs.
func light(has_shadows: bool) -> void:
	var world := WorldEnvironment.new()
	world.environment = Environment.new()
	world.environment.background_mode = Environment.BG_COLOR
	world.environment.background_color = Color("9cc3e6")
	world.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	world.environment.ambient_light_color = Color("8c96a8")
	add_child(world)
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-55, 150, 0)
	sun.light_energy = 0.6 if has_shadows else 1.1  # This renderer adds a shadowed light more brightly.
	sun.shadow_enabled = has_shadows
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	sun.directional_shadow_max_distance = 30
	add_child(sun)


func _add_box(size: Vector3, centre: Vector3, yaw: float, material: Material) -> void:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	var body := StaticBody3D.new()
	body.position = centre
	body.rotation.y = yaw
	body.add_child(shape)
	body.add_child(Shapes.box(size, Vector3.ZERO, material))
	add_child(body)


static func _tiles(colour: Color) -> StandardMaterial3D:
	var image := Image.create_empty(2, 2, false, Image.FORMAT_RGB8)
	image.fill(Color.WHITE)
	image.set_pixel(0, 0, Color(0.9, 0.9, 0.9))
	image.set_pixel(1, 1, Color(0.9, 0.9, 0.9))
	var material := Shapes.paint(colour)
	material.albedo_texture = ImageTexture.create_from_image(image)
	material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	material.uv1_triplanar = true
	material.uv1_scale = Vector3.ONE / 4
	return material
