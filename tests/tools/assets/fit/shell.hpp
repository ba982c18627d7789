#pragma once

#include <sys/wait.h>

#include "tests/support/catch.hpp"
#include "tests/tools/assets/figure.hpp"

namespace hantei::test {

/// Runs commands in a folder that holds hero.gltf, with the programs on the path.
struct Shell {
    ScratchFolder folder;

    Shell() { write_figure(folder, {.props = true}); }

    [[nodiscard]] int run(const std::string& script) const {
        folder.write("script.sh", script);
        const std::string line =
            "cd '" + folder.path("") + "' && PATH='" HANTEI_PROGRAMS "':$PATH sh -e script.sh >out 2>err";
        const int status = std::system(line.c_str());
        UNSCOPED_INFO(folder.read("err"));
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

    /// The first number after this key in a JSON file.
    [[nodiscard]] double figure(const std::string& file, const std::string& key) const {
        const std::string text = folder.read(file);
        return std::stod(text.substr(text.find(':', text.find('"' + key + '"')) + 1));
    }

    void check_refused(const std::string& arguments, const std::string& message) const {
        folder.write("rig.toml", "earlier");
        INFO(arguments);
        CHECK(run("hantei rig fit --report report.json " + arguments) == 1);
        CHECK_THAT(folder.read("err"), ContainsSubstring(message));
        CHECK(folder.read("rig.toml") == "earlier");
        CHECK(!std::filesystem::exists(folder.path("report.json")));
    }
};

}  // namespace hantei::test
