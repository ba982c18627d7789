#include "protocol/session/key.hpp"

#include <cstdio>
#include <memory>

#include "base/os/files.hpp"
#include "tools/cli/subcommands.hpp"

namespace hantei {
namespace {

Result<void> make_key(const std::string& output) {
    Random random = Random::from_system();
    const std::string line = to_hex(random_key(random)) + '\n';
    if (!output.empty()) return write_file(output, as_bytes(line), {.mode = 0600, .overwrite = false});
    std::fputs(line.c_str(), stdout);
    return {};
}

}  // namespace

void add_key(Command& program) {
    const auto output = std::make_shared<std::string>();
    Command command = program.subcommand("key", "Make the secret that a server and its token minter share");
    command.text("-o,--output", "FILE", *output,
                 "A new file that only you can read; by default, standard output");
    command.action([output] { return make_key(*output); });
}

}  // namespace hantei
