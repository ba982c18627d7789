#include "shared/wire/messages.hpp"

namespace hantei {

const char* name(Farewell farewell) {
    switch (farewell) {
        case Farewell::none: return "none";
        case Farewell::bad_grant: return "bad_grant";
        case Farewell::unknown_game: return "unknown_game";
        case Farewell::wrong_game: return "wrong_game";
        case Farewell::wrong_protocol: return "wrong_protocol";
        case Farewell::wrong_deployment: return "wrong_deployment";
        case Farewell::server_full: return "server_full";
        case Farewell::match_full: return "match_full";
        case Farewell::entities_taken: return "entities_taken";
        case Farewell::superseded: return "superseded";
        case Farewell::fell_behind: return "fell_behind";
        case Farewell::match_ended: return "match_ended";
        case Farewell::server_stopping: return "server_stopping";
    }
    return "unknown";
}

}  // namespace hantei
