#include "base/os/files.hpp"
#include <fmt/core.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "base/core/recording_signature.hpp"

namespace hantei {
namespace {

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (is_open()) ::close(number_);
    }

    [[nodiscard]] bool is_open() const { return number_ >= 0; }
    [[nodiscard]] int number() const { return number_; }

private:
    int number_;
};

Error last_error(const std::string& path, const char* action) {
    const int code = errno;
    if (path.empty()) return {std::string("cannot ") + action + " a file with an empty name"};
    return {path + ": cannot " + action + " it: " + std::generic_category().message(code)};
}

bool write_all(const Descriptor& file, Bytes contents) {
    while (!contents.empty()) {
        const ssize_t written = ::write(file.number(), contents.data(), contents.size());
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) contents = contents.subspan(static_cast<std::size_t>(written));
    }
    return true;
}

/// Renaming onto a symbolic link would replace the link, and not the file that it names.
std::string without_links(const std::string& path) {
    const std::unique_ptr<char, void (*)(void*)> real(::realpath(path.c_str(), nullptr), std::free);
    return real ? real.get() : path;
}

/// Creates a file of a new name beside `target`, and leaves that name in `name`.
int create_beside(const std::string& target, mode_t mode, std::string& name) {
    constexpr int max_attempts = 100;
    for (int attempt = 1;; ++attempt) {
        name = fmt::format("{}.hantei-{}-{}", target.substr(0, target.rfind('/') + 1), ::getpid(), attempt);
        const int number = ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (number >= 0 || errno != EEXIST || attempt == max_attempts) return number;
    }
}

}  // namespace

Result<std::vector<std::uint8_t>> read_file(const std::string& path, std::size_t max_bytes) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file.is_open()) return last_error(path, "read");
    std::vector<std::uint8_t> contents;
    std::array<std::uint8_t, 1 << 16> block;
    while (const ssize_t size = ::read(file.number(), block.data(), block.size())) {
        if (size < 0 && errno == EINTR) continue;
        if (size < 0) return last_error(path, "read");
        if (static_cast<std::size_t>(size) > max_bytes - contents.size()) {
            return Error{fmt::format("{}: is larger than the limit of {} bytes", path, max_bytes)};
        }
        contents.insert(contents.end(), block.begin(), block.begin() + size);
    }
    return contents;
}

Result<void> check_not_recording(const std::string& path, std::string_view remedy) {
    struct stat status = {};
    if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::array<std::uint8_t, recording_signature.size()> start{};
    if (!file.is_open() || ::read(file.number(), start.data(), start.size()) < 0)
        return Error{fmt::format("{}, so it may be a recording; choose another name, or {}",
                                 last_error(path, "read").message, remedy)};
    if (start != recording_signature) return {};
    return Error{fmt::format("{}: is a recording; choose another name, or {}", path, remedy)};
}

Result<void> write_file(const std::string& path, Bytes contents, const WriteOptions& options) {
    struct stat status = {};
    const bool exists = ::stat(path.c_str(), &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        const Descriptor device(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
        if (!device.is_open() || !write_all(device, contents)) return last_error(path, "write");
        return {};
    }
    if (exists && !options.overwrite)
        return Error{path + ": already exists; remove it or choose another name"};
    if (!options.overwrite_recording) {
        if (auto valid = check_not_recording(path, "remove it first"); !valid) return valid;
    }

    const std::string target = without_links(path);
    std::string temporary;
    const Descriptor file(create_beside(target, options.mode, temporary));
    if (!file.is_open()) return last_error(path, "write");
    // Unlike `rename`, `link` fails if the target has appeared meanwhile.
    const auto publish = options.overwrite ? ::rename : ::link;
    Result<void> written;
    if (!write_all(file, contents) || ::fsync(file.number()) != 0 ||
        publish(temporary.c_str(), target.c_str()) != 0) {
        written = last_error(path, "write");
    }
    if (!written || !options.overwrite) ::unlink(temporary.c_str());
    return written;
}

std::string extension_of(const std::string& path) {
    const std::size_t dot = path.find_last_of("./");
    std::string extension = dot != std::string::npos && path[dot] == '.' ? path.substr(dot) : "";
    for (char& c : extension) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return extension;
}

}  // namespace hantei
