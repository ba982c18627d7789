class_name Hud
extends CanvasLayer
## The crosshair, the figures and the keys.

const KEYS: String = """WASD move    Left rifle    Right greatsword    G grenade    Space dodge    Esc end
1 2 delay    3 4 loss    R rewinding    C capsules"""

var status := _label(Control.PRESET_TOP_LEFT, 17)

var _marker := _label(Control.PRESET_CENTER, 46)
var _wound := ColorRect.new()


func _init() -> void:
	_wound.color = Color(0.8, 0, 0, 0)
	_wound.set_anchors_preset(Control.PRESET_FULL_RECT)
	_wound.mouse_filter = Control.MOUSE_FILTER_IGNORE
	var keys := _label(Control.PRESET_BOTTOM_LEFT, 14)
	keys.text = KEYS
	keys.grow_vertical = Control.GROW_DIRECTION_BEGIN
	var crosshair := _label(Control.PRESET_CENTER, 20)
	crosshair.text = "+"
	_marker.text = "×"
	_marker.modulate = Color.TRANSPARENT
	for control: Control in [_wound, status, keys, _marker, crosshair]:
		add_child(control)


func _process(delta: float) -> void:
	_marker.modulate.a = move_toward(_marker.modulate.a, 0, delta * 3)
	_wound.color.a = move_toward(_wound.color.a, 0, delta)


## Marks the crosshair when the server confirms a hit, and reddens the screen when the hero is hit.
func show_verdict(verdict: HanteiVerdict) -> void:
	for hit: HanteiContact in verdict.hits():
		if hit.entity == Cast.HERO:
			_wound.color.a = 0.2
		elif verdict.attacker == Cast.HERO:
			_marker.modulate = Color.RED if hit.group == "head" else Color.WHITE


static func _label(preset: Control.LayoutPreset, size: int) -> Label:
	var label := Label.new()
	label.label_settings = LabelSettings.new()
	label.label_settings.font_size = size
	label.label_settings.outline_size = 5
	label.label_settings.outline_color = Color(0, 0, 0, 0.8)
	label.set_anchors_preset(preset)
	if preset == Control.PRESET_CENTER:
		label.grow_horizontal = Control.GROW_DIRECTION_BOTH
		label.grow_vertical = Control.GROW_DIRECTION_BOTH
	else:
		label.offset_left = 12
		label.offset_top = 8
		label.offset_bottom = -8
	return label
