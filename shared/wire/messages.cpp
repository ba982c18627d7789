#include "shared/wire/messages.hpp"

namespace hantei {

const char* name(DisconnectReason reason) {
    switch (reason) {
        case DisconnectReason::none: return "none";
        case DisconnectReason::bad_grant: return "bad_grant";
        case DisconnectReason::unknown_game: return "unknown_game";
        case DisconnectReason::wrong_game: return "wrong_game";
        case DisconnectReason::wrong_protocol: return "wrong_protocol";
        case DisconnectReason::wrong_deployment: return "wrong_deployment";
        case DisconnectReason::server_full: return "server_full";
        case DisconnectReason::match_full: return "match_full";
        case DisconnectReason::entities_taken: return "entities_taken";
        case DisconnectReason::superseded: return "superseded";
        case DisconnectReason::fell_behind: return "fell_behind";
        case DisconnectReason::match_ended: return "match_ended";
        case DisconnectReason::server_stopping: return "server_stopping";
        case DisconnectReason::out_of_memory: return "out_of_memory";
    }
    return "unknown";
}

}  // namespace hantei
