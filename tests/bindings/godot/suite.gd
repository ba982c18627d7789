@abstract
class_name Suite
extends SceneTree
## Runs tests in order, and exits with 1 if one fails or logs an error that it did not expect.


class ErrorLog:
	extends Logger
	var lines := PackedStringArray()

	func _log_error(
		_function: String, _file: String, _line: int, code: String, _rationale: String, _notify: bool, _type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		lines.append(code)


var _failures: int = 0
var _errors := ErrorLog.new()


@abstract func _set_up() -> void


@abstract func _tests() -> Array[Callable]


func _initialize() -> void:
	OS.add_logger(_errors)
	await _set_up()
	for test: Callable in _tests():
		print(test.get_method().trim_prefix("_").replace("_", " "))
		await test.call()
		_expect(_errors.lines.is_empty(), "no error is logged: %s" % _errors.lines)
		_errors.lines.clear()
	OS.remove_logger(_errors)
	quit(1 if _failures > 0 else 0)


## Returns as a physics tick begins, so the one before has ended.
func _ticks(count: int) -> void:
	for _tick: int in count:
		await physics_frame


func _expect_error(words: String) -> void:
	_expect(_errors.lines.size() == 1 and words in _errors.lines[0], "one error says '%s': %s" % [words, _errors.lines])
	_errors.lines.clear()


func _expect(holds: bool, what: String) -> void:
	if not holds:
		_failures += 1
		print("  FAILED: " + what)
