// Writes one of the recordings in scenes.hpp: record_scene NAME FILE.

#include <cstdio>

#include "base/os/files.hpp"
#include "tests/tools/viewer/scenes.hpp"

int main(int argc, char** argv) try {
    const std::string name = argc == 3 ? argv[1] : "";
    if (name != "complaints" && name != "weapons" && name != "withheld")
        throw std::invalid_argument("give a scene's name, and a file");
    const auto recording = name == "weapons"    ? hantei::test::record_weapons(30)
                           : name == "withheld" ? hantei::test::record_withheld()
                                                : hantei::test::record_complaints();
    const auto written = hantei::write_file(argv[2], recording, {.overwrite_recording = true});
    if (!written) throw std::runtime_error(written.error().message);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "record_scene: %s\n", error.what());
    return 1;
}
