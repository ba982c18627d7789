class_name HanteiDev
extends RefCounted
## Joins a match on `hantei-server --dev`, which hands out tokens on loopback. A shipped game gets its tokens from
## its own backend, and passes them to [method HanteiPeer.open_connection].

## The server's admin address. The variable HANTEI_DEV_SERVER overrides it.
const DEFAULT_ADDRESS: String = "127.0.0.1:40000"


## Gets a token and starts to connect. A peer that has no game gets the server's. [param claims] are fields of
## POST /v1/tokens. By default the match is 1, and a player is number 1 and owns the entity of its own number.
static func join(peer: HanteiPeer, claims: Dictionary = {}) -> bool:
	var request := claims.merged({"match": 1, "role": "host" if peer is HanteiHost else "player"})
	if peer.game != null:
		request.game = "%08x%08x" % [peer.game.game_hash >> 32 & 0xFFFFFFFF, peer.game.game_hash & 0xFFFFFFFF]
	var answer := await _ask(peer, "/v1/tokens", JSON.stringify(request))
	if answer.is_empty():
		return false
	var minted: Dictionary = JSON.parse_string(answer.get_string_from_utf8())
	if peer.game == null:
		var baked := await _ask(peer, "/v1/games/" + minted.game)
		if baked.is_empty() or not peer.load_game(baked):
			return false
	return peer.open_connection(Marshalls.base64_to_raw(minted.token))


## The body of the answer. It is empty, with an error logged, if the request fails.
static func _ask(peer: HanteiPeer, path: String, body: String = "") -> PackedByteArray:
	var address := OS.get_environment("HANTEI_DEV_SERVER")
	if address.is_empty():
		address = DEFAULT_ADDRESS
	var http := HTTPRequest.new()
	# Without a thread a request advances once a frame, and the server does not wait for a game's slow first frames.
	http.use_threads = true
	peer.add_child(http)
	var method := HTTPClient.METHOD_GET if body.is_empty() else HTTPClient.METHOD_POST
	var answer: Array = [HTTPRequest.RESULT_CANT_CONNECT]
	if http.request("http://" + address + path, [], method, body) == OK:
		answer = await http.request_completed
	http.queue_free()
	if answer[0] != HTTPRequest.RESULT_SUCCESS:
		push_error("Hantei: nothing answers at %s; start `hantei-server --dev`" % address)
	elif answer[1] != HTTPClient.RESPONSE_OK:
		push_error("Hantei: %s%s answered %d: %s" % [address, path, answer[1], answer[3].get_string_from_utf8()])
	else:
		return answer[3]
	return PackedByteArray()
