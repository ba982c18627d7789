class_name HanteiLink
extends RefCounted
## Carries a peer's datagrams with added delay and loss, to try a game on a bad connection.
## Datagrams move once a frame, so the true round trip is up to three frames longer than [member rtt_ms].

var rtt_ms: float = 0.0
## In each direction.
var loss_percent: float = 0.0

var _socket := PacketPeerUDP.new()
var _address := PackedByteArray()
var _port: int = 0
var _outgoing: Array[Dictionary] = []
var _incoming: Array[Dictionary] = []


## Forgets the last connection. The next has a port of its own, since the server may still have a session on this one.
func reset() -> void:
	_socket.close()
	_port = 0
	_outgoing.clear()
	_incoming.clear()


## Sends and delivers the datagrams that are due.
func pump(native: HanteiNative) -> void:
	for datagram: Dictionary in native.take_datagrams():
		_delay(_outgoing, datagram)
	while _is_due(_outgoing):
		_send(_outgoing.pop_front())
	while _socket.get_available_packet_count() > 0:
		_delay(_incoming, {"bytes": _socket.get_packet()})
	while _is_due(_incoming):
		native.receive(_address, _port, _incoming.pop_front().bytes)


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
