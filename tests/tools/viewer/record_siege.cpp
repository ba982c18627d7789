// Writes the recording with parts and props that the browser's tests open: record_siege FILE IDLE_CRATES.

#include <cstdio>

#include "base/os/files.hpp"
#include "tests/tools/replay/siege.hpp"

int main(int argc, char** argv) try {
    if (argc != 3) throw std::invalid_argument("give a file, and a number of idle crates");
    const auto recording = hantei::test::record_siege(static_cast<std::uint32_t>(std::stoul(argv[2])));
    const auto written = hantei::write_file(argv[1], recording, {.overwrite_recording = true});
    if (!written) throw std::runtime_error(written.error().message);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "record_siege: %s\n", error.what());
    return 1;
}
