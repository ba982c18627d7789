#include "tools/cli/subcommands.hpp"

int main(int argc, char** argv) {
    return hantei::Command::main(argc, argv, [](hantei::Command& program) {
        add_bake(program);
        add_key(program);
        add_rig(program);
        add_token(program);
        add_replay(program);
        add_explain(program);
        add_view(program);
    });
}
