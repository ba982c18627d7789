class_name HanteiOverlay
extends MeshInstance3D
## Draws a player's attacks for debugging: the victim's capsules as predicted, in yellow, and as the server
## judged them, in green for a hit and in red otherwise. The two coincide unless the rewind was cut short.

const PREDICTED := Color.YELLOW
const CONFIRMED := Color.GREEN
const DENIED := Color.RED
const PRESENT := Color(0.3, 0.8, 1.0, 0.6)
const SEGMENTS: int = 12

@export var player: HanteiPlayer
## The game's layers whose capsules are drawn, one bit each.
@export var capsule_layers: int = 1
## How long an attack's capsules stay.
@export var seconds: float = 0.8
## Also draws every body's capsules in each frame, in blue.
@export var shows_all: bool = false

## The victims that each attack under way was predicted to hit, by its number.
var _expected: Dictionary[int, Array] = {}


func _ready() -> void:
	top_level = true
	global_transform = Transform3D.IDENTITY
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.vertex_color_use_as_albedo = true
	material.no_depth_test = true
	material_override = material
	player.predicted.connect(_on_predicted)
	player.verdict_received.connect(_on_verdict_received)


func _process(_delta: float) -> void:
	mesh = _wireframe(player.entities(), HanteiPeer.NOW, PRESENT) if shows_all and visible else null


func _on_predicted(prediction: HanteiVerdict) -> void:
	for hit: HanteiContact in prediction.hits():
		_expected.get_or_add(prediction.number, []).append(hit.entity)
		_add(hit.entity, hit.time, PREDICTED)


func _on_verdict_received(verdict: HanteiVerdict) -> void:
	if verdict.player != player.number:
		return
	for hit: HanteiContact in verdict.hits():
		_expected.get(verdict.number, []).erase(hit.entity)
		_add(hit.entity, hit.time, CONFIRMED)
	if verdict.is_final():
		for entity: int in _expected.get(verdict.number, []):
			_add(entity, verdict.used, DENIED)
		_expected.erase(verdict.number)


func _add(entity: int, time: int, colour: Color) -> void:
	if not visible:
		return
	var ghost := MeshInstance3D.new()
	ghost.mesh = _wireframe([entity], time, colour)
	if ghost.mesh == null:
		# With no rewind, a verdict can arrive before the snapshot of its time.
		ghost.mesh = _wireframe([entity], HanteiPeer.NOW, colour)
	ghost.material_override = material_override
	ghost.sorting_offset = 0.0 if colour == PREDICTED else 1.0
	add_child(ghost)
	get_tree().create_timer(seconds).timeout.connect(ghost.queue_free)


## Null if none of the bodies is in the scene.
func _wireframe(entities: PackedInt64Array, time: int, colour: Color) -> ArrayMesh:
	var lines := PackedVector3Array()
	for entity: int in entities:
		var capsules := player.capsules(entity, time)
		var body := player.body(entity, time)
		for part: int in capsules.size():
			if part not in body.parts_off and player.game.rigs[body.rig].capsules[part].layers & capsule_layers:
				_outline(lines, capsules[part].a, capsules[part].b, capsules[part].radius)
	if lines.is_empty():
		return null
	var colours := PackedColorArray()
	colours.resize(lines.size())
	colours.fill(colour)
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = lines
	arrays[Mesh.ARRAY_COLOR] = colours
	var result := ArrayMesh.new()
	result.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)
	return result


## Adds a capsule's outline in two planes through its axis.
static func _outline(lines: PackedVector3Array, a: Vector3, b: Vector3, radius: float) -> void:
	var axes := Basis.IDENTITY if a.is_equal_approx(b) else Basis(Quaternion(Vector3.UP, a.direction_to(b)))
	for side: Vector3 in [axes.x, axes.z]:
		var last := a + side * radius
		for step: int in SEGMENTS + 2:
			# The first half turn goes round b and the second round a, so the angle repeats between them.
			var is_top := step * 2 <= SEGMENTS
			var angle := TAU * (step if is_top else step - 1) / SEGMENTS
			var point := (b if is_top else a) + (side * cos(angle) + axes.y * sin(angle)) * radius
			lines.append_array([last, point])
			last = point
