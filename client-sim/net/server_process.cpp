#include "client-sim/net/server_process.hpp"
#include <fmt/core.h>

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <vector>

#include "base/os/cpu_time.hpp"
#include "base/os/files.hpp"

namespace hantei::sim {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds start_limit{30}, stop_limit{10};
constexpr std::string_view announcement = "listening on ";

std::string beside_this_program(const std::string& name) {
    std::array<char, 4096> buffer{};
    const ssize_t size = readlink("/proc/self/exe", buffer.data(), buffer.size());
    const std::string self(buffer.data(), size > 0 ? static_cast<std::size_t>(size) : 0);
    return self.substr(0, self.rfind('/') + 1) + name;
}

Result<Descriptor> memory_file(Bytes contents) {
    Descriptor file(memfd_create("hantei-sim", MFD_CLOEXEC));
    if (file.get() < 0) return system_failure("cannot make a file for the server");
    while (!contents.empty()) {
        const ssize_t written = write(file.get(), contents.data(), contents.size());
        if (written < 0) return system_failure("cannot write a file for the server");
        contents = contents.subspan(static_cast<std::size_t>(written));
    }
    return file;
}

std::string path_of(const Descriptor& file) {
    return fmt::format("/proc/self/fd/{}", file.get());
}

/// Returns the child's id, or -1. The child keeps `inherited` open.
pid_t spawn(std::vector<std::string> words, int output, int log, std::initializer_list<int> inherited) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);

    const pid_t parent = getpid(), child = fork();
    if (child != 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    dup2(output, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    for (const int file : inherited) {
        fcntl(file, F_SETFD, 0);
    }
    execv(arguments[0], arguments.data());
    _exit(127);
}

/// `getrusage` will not do: its peak includes the copy of the simulator that the child was before `exec`.
double peak_memory_mb(pid_t pid) {
    const auto status = read_file(fmt::format("/proc/{}/status", pid));
    if (!status) return 0;
    const std::string text(as_text(*status));
    constexpr std::string_view label = "VmHWM:";
    const std::size_t at = text.find(label);
    return at == std::string::npos ? 0 : std::strtod(text.c_str() + at + label.size(), nullptr) / 1024;
}

std::string describe_exit(int status) {
    return WIFSIGNALED(status) ? fmt::format("was ended by signal {}", WTERMSIG(status))
                               : fmt::format("exited with status {}", WEXITSTATUS(status));
}

}  // namespace

Result<std::unique_ptr<ServerProcess>> ServerProcess::start(const std::string& program, const Address& listen,
                                                            const Key& key, Bytes game,
                                                            const std::string& record_folder) {
    const std::string path = program.empty() ? beside_this_program("hantei-server") : program;
    if (access(path.c_str(), X_OK) != 0) {
        return Error{system_failure(path).message + "; build it, or give --server or --virtual"};
    }
    auto key_file = memory_file(as_bytes(to_hex(key) + '\n')), game_file = memory_file(game),
         log = memory_file({});
    for (const auto* file : {&key_file, &game_file, &log}) {
        if (!*file) return file->error();
    }
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return system_failure("cannot make a pipe");

    std::unique_ptr<ServerProcess> server(new ServerProcess);
    server->output_ = Descriptor(ends[0]);
    server->log_ = std::move(*log);
    {
        const Descriptor output(ends[1]);
        std::vector<std::string> arguments{
            path,     "--listen",          to_string(listen), "--key-file", path_of(*key_file),
            "--game", path_of(*game_file), "--admin",         "off"};
        if (!record_folder.empty())
            arguments.insert(arguments.end(),
                             {"--record-dir", record_folder, "--record-max-mb", "1000000000"});
        server->pid_ =
            spawn(arguments, output.get(), server->log_.get(), {key_file->get(), game_file->get()});
        if (server->pid_ < 0) return system_failure("cannot start " + path);
    }
    if (const auto done = server->await_address(); !done) return done.error();
    return server;
}

Result<void> ServerProcess::await_address() {
    std::string line;
    for (const auto deadline = Clock::now() + start_limit; Clock::now() < deadline;) {
        pollfd output{output_.get(), POLLIN, 0};
        if (poll(&output, 1, 100) <= 0) continue;
        char next = 0;
        if (read(output_.get(), &next, 1) <= 0) return failure("did not start");
        if (next != '\n') {
            line += next;
        } else if (line.starts_with(announcement)) {
            const auto address = parse_address(line.substr(announcement.size()));
            if (!address) return address.error();
            address_ = *address;
            return {};
        } else {
            line.clear();
        }
    }
    return failure(fmt::format("did not start within {} s", start_limit.count()));
}

Error ServerProcess::failure(const std::string& what) const {
    const auto log = read_file(path_of(log_));
    std::string_view last = log ? as_text(*log) : std::string_view{};
    last = last.substr(0, last.find_last_not_of('\n') + 1);
    last = last.substr(last.rfind('\n') + 1);
    return {"hantei-server " + what + (last.empty() ? "" : ": " + std::string(last))};
}

ServerUsage ServerProcess::usage() const {
    clockid_t clock{};
    if (pid_ < 0 || clock_getcpuclockid(pid_, &clock) != 0) return {};
    return {std::chrono::duration<double>(cpu_time(clock)).count(), peak_memory_mb(pid_)};
}

Result<ServerUsage> ServerProcess::stop() {
    const ServerUsage used = usage();
    const pid_t pid = std::exchange(pid_, -1);
    if (pid < 0) return Error{"hantei-server is not running"};
    int status = 0;
    if (waitpid(pid, &status, WNOHANG) != 0) return failure(describe_exit(status) + " during the run");

    kill(pid, SIGINT);
    for (const auto deadline = Clock::now() + stop_limit; waitpid(pid, &status, WNOHANG) == 0;) {
        if (Clock::now() > deadline) kill(pid, SIGKILL);
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    if (status != 0) return failure(describe_exit(status) + " when asked to stop");
    return used;
}

ServerProcess::~ServerProcess() {
    if (pid_ < 0) return;
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
}

}  // namespace hantei::sim
