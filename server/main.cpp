#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <csignal>

#include "server/udp_shell.hpp"

int main(int argc, char** argv) {
    auto read = hantei::read_settings(argc, argv);
    if (const int* status = std::get_if<int>(&read)) return *status;
    auto& settings = std::get<hantei::ServerSettings>(read);

    // Whoever reads the log can go away without taking the matches along.
    std::signal(SIGPIPE, SIG_IGN);
    // A limit on file size costs a recording its chunks, and no more.
    std::signal(SIGXFSZ, SIG_IGN);
    spdlog::set_default_logger(spdlog::stderr_logger_mt("hantei-server"));
    spdlog::set_level(spdlog::level::from_str(settings.log_level));
    if (const auto error = hantei::serve(std::move(settings))) {
        std::fprintf(stderr, "hantei-server: %s\n", error->message.c_str());
        return 1;
    }
    return 0;
}
