class_name Weapons
extends RefCounted
## The weapons' models. Each points along +Z from the hand.


static func rifle() -> Node3D:
	var steel := Shapes.paint(Color("2c2f36"))
	var model := Shapes.box(Vector3(0.06, 0.11, 0.45), Vector3.ZERO, steel)
	model.add_child(Shapes.box(Vector3(0.03, 0.03, 0.35), Vector3(0, 0.03, 0.38), steel))
	model.add_child(Shapes.box(Vector3(0.04, 0.16, 0.07), Vector3(0, -0.1, 0.12), steel))
	model.top_level = true
	return model


## It is as long as the blade in game.toml, from the point that it swings about.
static func greatsword() -> Node3D:
	var model := Node3D.new()
	model.add_child(Shapes.box(Vector3(0.14, 0.03, 1.6), Vector3(0, 0, 1.4), Shapes.paint(Color("e6ecf2"))))
	model.add_child(Shapes.box(Vector3(0.4, 0.05, 0.05), Vector3(0, 0, 0.6), Shapes.paint(Color("c9a24a"))))
	model.add_child(Shapes.box(Vector3(0.05, 0.05, 0.35), Vector3(0, 0, 0.42), Shapes.paint(Color("4a3320"))))
	model.top_level = true
	return model


static func hold(weapon: Node3D, skeleton: Skeleton3D, hand: int, direction: Vector3) -> void:
	var grip := skeleton.global_transform * skeleton.get_bone_global_pose(hand).origin
	weapon.global_transform = Transform3D(Basis.looking_at(direction, Vector3.UP, true), grip + direction * 0.12)
