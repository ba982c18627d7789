#pragma once

#include "tools/cli/command.hpp"

// One file defines each, and main.cpp lists them.

namespace hantei {

void add_bake(Command& program);
void add_explain(Command& program);
void add_key(Command& program);
void add_replay(Command& program);
void add_rig(Command& program);
void add_token(Command& program);
void add_view(Command& program);

}  // namespace hantei
