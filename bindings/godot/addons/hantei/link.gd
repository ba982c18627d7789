class_name HanteiLink
extends RefCounted
## Carries a peer's datagrams with added delay and loss, to try a game on a bad connection.
## A thread keeps the time, so the delay does not depend on the frame rate.

var rtt_ms: float = 0.0
## In each direction.
var loss_percent: float = 0.0

var _thread := Thread.new()
## Guards all that follows.
var _mutex := Mutex.new()
var _is_running: bool = false
var _socket := PacketPeerUDP.new()
var _address := PackedByteArray()
var _port: int = 0
var _outgoing: Array[Dictionary] = []
var _incoming: Array[Dictionary] = []


## Drops what is on its way. The next connection has a port of its own, since the server may still have a session
## on this one.
func stop() -> void:
	_mutex.lock()
	_is_running = false
	_mutex.unlock()
	if _thread.is_started():
		_thread.wait_to_finish()
	_socket.close()
	_port = 0
	_outgoing.clear()
	_incoming.clear()


## Takes the library's datagrams, and gives it those that have arrived.
func pump(native: HanteiNative) -> void:
	_mutex.lock()
	for datagram: Dictionary in native.take_datagrams():
		_delay(_outgoing, datagram)
	while _is_due(_incoming):
		native.receive(_address, _port, _incoming.pop_front().bytes)
	if not _is_running:
		_is_running = true
		_thread.start(_carry)
	_mutex.unlock()


func _carry() -> void:
	_mutex.lock()
	while _is_running:
		while _is_due(_outgoing):
			_send(_outgoing.pop_front())
		while _socket.get_available_packet_count() > 0:
			_delay(_incoming, {"bytes": _socket.get_packet()})
		_mutex.unlock()
		OS.delay_msec(2)
		_mutex.lock()
	_mutex.unlock()


func _delay(queue: Array[Dictionary], datagram: Dictionary) -> void:
	if randf() * 100.0 >= loss_percent:
		datagram.due_usec = Time.get_ticks_usec() + roundi(rtt_ms * 500.0)
		queue.append(datagram)


func _is_due(queue: Array[Dictionary]) -> bool:
	return not queue.is_empty() and queue[0].due_usec <= Time.get_ticks_usec()


func _send(datagram: Dictionary) -> void:
	if datagram.address != _address or datagram.port != _port:
		_address = datagram.address
		_port = datagram.port
		_socket.close()
		_socket.connect_to_host(_address_text(), _port)
	_socket.put_packet(datagram.bytes)


func _address_text() -> String:
	if _address.size() == 4:
		return "%d.%d.%d.%d" % Array(_address)
	var groups := PackedStringArray()
	for i: int in range(0, 16, 2):
		groups.append(_address.slice(i, i + 2).hex_encode())
	return ":".join(groups)
