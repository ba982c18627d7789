#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "base/os/files.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace hantei::fuzz {

constexpr std::size_t step_header_bytes = 4;
constexpr std::size_t max_steps = 200;

void expect(bool holds, const char* invariant) {
    if (holds) return;
    std::fprintf(stderr, "It does not hold that %s\n", invariant);
    std::abort();
}

void append(Input& input, const Step& step) {
    const std::size_t at = input.size();
    input.resize(at + step_header_bytes + step.bytes.size());
    input[at] = step.what;
    input[at + 1] = step.wait_ms;
    store_little_endian(&input[at + 2], static_cast<std::uint16_t>(step.bytes.size()));
    std::copy(step.bytes.begin(), step.bytes.end(), input.data() + at + step_header_bytes);
}

void for_each_step(Bytes input, FunctionRef<void(const Step&)> visit) {
    for (std::size_t count = 0; count < max_steps && input.size() >= step_header_bytes; ++count) {
        const Bytes rest = input.subspan(step_header_bytes);
        const auto size = std::min<std::size_t>(load_little_endian<std::uint16_t>(&input[2]), rest.size());
        const Input block(rest.data(), rest.data() + size);
        visit({input[0], input[1], block});
        input = rest.subspan(size);
    }
}

}  // namespace hantei::fuzz

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer declares these.

/// With `--write-seeds FOLDER` the program does only that.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    if (*argc != 3 || std::string((*argv)[1]) != "--write-seeds") return 0;
    int count = 0;
    for (const auto& seed : hantei::fuzz::seeds()) {
        const std::string path = std::string((*argv)[2]) + "/seed-" + std::to_string(count++);
        hantei::fuzz::expect(static_cast<bool>(hantei::write_file(path, seed)), "a seed can be written");
    }
    std::exit(0);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    hantei::fuzz::run({data, size});
    return 0;
}

// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
