#include "tests/support/test_data.hpp"

#include <cstdio>
#include <cstdlib>

namespace hantei::test {

std::optional<std::string> data_file(const std::string& name) {
    const char* folder = std::getenv("HANTEI_TEST_DATA");
    if (folder != nullptr && *folder != '\0') return std::string(folder) + "/" + name;
    std::printf("Skipped a test on %s: HANTEI_TEST_DATA is not set\n", name.c_str());
    return std::nullopt;
}

}  // namespace hantei::test
