#include "server/recording/record_folder.hpp"
#include <fmt/core.h>

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdio>
#include <ctime>
#include <set>

#include "base/core/crypto.hpp"
#include "protocol/recording/stream.hpp"

namespace hantei {
namespace {

namespace fs = std::filesystem;

constexpr int max_namesakes = 100;
/// A game that a server touched this recently is spared, since the reference to it may not be written yet.
constexpr std::chrono::minutes game_grace{1};

std::string repeated(const char* pattern, int count) {
    std::string all;
    while (count-- > 0)
        all += pattern;
    return all;
}

bool has_recording_name(const fs::path& path) {
    static const std::string stem = "match-[0-9]*-" + repeated("[0-9]", 8) + 'T' + repeated("[0-9]", 6) + 'Z';
    const auto ends = {".hrec", "-[0-9].hrec", "-[0-9][0-9].hrec"};
    return std::any_of(ends.begin(), ends.end(), [&](const char* end) {
        return fnmatch((stem + end).c_str(), path.filename().c_str(), 0) == 0;
    });
}

/// Also true of the temporary file that a crash in `store_game` leaves.
bool has_game_name(const fs::path& path) {
    static const std::string name = "game-" + repeated("[0-9a-f]", 16) + ".hpart";
    return fnmatch(name.c_str(), path.filename().c_str(), 0) == 0 ||
           fnmatch((name + ".*.tmp").c_str(), path.filename().c_str(), 0) == 0;
}

/// Whether the file begins as a recording does. An empty file counts, since a full disk leaves those.
bool has_signature(const RecordingHead& head) {
    const std::size_t count = std::min(head.bytes.size(), recording_signature.size());
    return std::equal(head.bytes.data(), head.bytes.data() + count, recording_signature.begin());
}

struct FolderContents {
    /// The files that a server manages, oldest first.
    std::vector<StoredFile> files;
    /// The names of the game files that a recording of any name refers to.
    std::set<std::string> games_in_use;
    /// False if a recording could not be read, so that any game may be in use.
    bool is_complete = true;
};

FolderContents scan(const std::string& folder) {
    FolderContents found;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        const fs::path& path = entry->path();
        std::error_code gone;
        if (!fs::is_regular_file(entry->symlink_status(gone))) continue;
        const auto head = RecordingHead::read(path);
        if (!head && path.extension() == ".hrec") found.is_complete = false;
        if (!head || !has_signature(*head)) continue;
        if (head->game) found.games_in_use.insert(game_part_name(*head->game));
        const bool is_game = has_game_name(path);
        if (!is_game && !has_recording_name(path)) continue;
        const auto modified = entry->last_write_time(gone);
        const std::uint64_t bytes = gone ? 0 : entry->file_size(gone);
        if (!gone) found.files.push_back({path, modified, bytes, head->whole_bytes(bytes), is_game});
    }
    if (error) found.is_complete = false;
    std::sort(found.files.begin(), found.files.end(),
              [](const StoredFile& a, const StoredFile& b) { return a.modified < b.modified; });
    return found;
}

bool is_in_use(const StoredFile& file, const FolderContents& contents) {
    if (!file.is_game) return is_being_written(file.path);
    // Another server may have touched it since the scan.
    std::error_code gone;
    return !contents.is_complete || contents.games_in_use.contains(file.path.filename()) ||
           fs::last_write_time(file.path, gone) > fs::file_time_type::clock::now() - game_grace;
}

/// The bytes that may still be written, or nothing on a file system that states no size.
std::optional<std::uint64_t> free_bytes(const std::string& folder) {
    struct statvfs disk = {};
    if (::statvfs(folder.c_str(), &disk) != 0 || disk.f_blocks == 0) return std::nullopt;
    return std::uint64_t{disk.f_bavail} * disk.f_frsize;
}

std::string game_path(const std::string& folder, Bytes game) {
    SealedHeader sealed{};
    std::copy_n(game.begin(), sealed.size(), sealed.begin());
    return folder + '/' + game_part_name(unseal(sealed).value());
}

std::string utc_stamp(std::uint64_t unix_s) {
    const auto time = static_cast<std::time_t>(unix_s);
    std::tm parts{};
    gmtime_r(&time, &parts);
    std::array<char, 32> text{};
    std::strftime(text.data(), text.size(), "%Y%m%dT%H%M%SZ", &parts);
    return text.data();
}

}  // namespace

std::vector<StoredFile> recordings_in(const std::string& folder) {
    std::vector<StoredFile> files = scan(folder).files;
    std::erase_if(files, [](const StoredFile& file) { return file.is_game; });
    return files;
}

std::optional<std::string> find_recording(const std::string& folder, const std::string& name) {
    const fs::path path = fs::path(folder) / name;
    std::error_code absent;
    if (path.filename() != name || !has_recording_name(path) ||
        !fs::is_regular_file(fs::symlink_status(path, absent)))
        return std::nullopt;
    const auto head = RecordingHead::read(path);
    return head && has_signature(*head) ? std::optional(path.string()) : std::nullopt;
}

Result<RecordFolder> RecordFolder::open(const std::string& path, const RecordLimits& limits) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error) return Error{path + ": " + error.message()};
    if (const auto usable = check(path); !usable) return usable.error();
    return RecordFolder(path, limits);
}

Result<void> RecordFolder::check(const std::string& path) {
    std::error_code error;
    fs::path nearest = fs::absolute(path, error);
    while (!fs::exists(nearest, error) && nearest.has_relative_path()) {
        nearest = nearest.parent_path();
    }
    if (::access((nearest / ".").c_str(), R_OK | W_OK | X_OK) == 0) return {};
    return Error{path + ": " + std::generic_category().message(errno)};
}

Result<RecordingFile, FileError> RecordFolder::create(MatchId match, std::uint64_t began_unix_s) const {
    const std::string stem =
        fmt::format("{}/match-{}-{}", path_, static_cast<std::uint64_t>(match), utc_stamp(began_unix_s));
    std::string path = stem + ".hrec";
    for (int number = 2; number < max_namesakes && ::access(path.c_str(), F_OK) == 0; ++number) {
        path = fmt::format("{}-{}.hrec", stem, number);
    }
    return RecordingFile::create(path, RecordingFile::IfExists::fail);
}

bool RecordFolder::touch_game(Bytes game) const {
    const std::string path = game_path(path_, game);
    std::error_code absent;
    return ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0 &&
           fs::file_size(path, absent) == preamble_bytes + game.size();
}

Result<void, FileError> RecordFolder::store_game(Bytes game) const {
    const std::string path = game_path(path_, game);
    const std::string temporary = fmt::format("{}.{:x}.tmp", path, Random::from_system().next());
    auto file = RecordingFile::create(temporary, RecordingFile::IfExists::fail);
    if (!file) return file.error();
    auto written = file->append(recording_preamble());
    if (written) written = file->append(game);
    // Later recordings will rely on it, so a power cut must not leave a hollow file under its name.
    if (written) written = file->sync();
    if (written && std::rename(temporary.c_str(), path.c_str()) != 0) written = FileError::last(path);
    if (!written) ::unlink(temporary.c_str());
    return written;
}

void RecordFolder::prune(const Need& need, OnDelete on_delete) {
    const FolderContents contents = scan(path_);
    used_bytes_ = 0;
    for (const StoredFile& file : contents.files) {
        used_bytes_ += file.bytes;
    }
    const std::uint64_t disk_bytes = need.is_disk_full ? 0 : free_bytes(path_).value_or(limits_.max_bytes);
    capacity_bytes_ = std::min(limits_.max_bytes, used_bytes_ + disk_bytes);
    // Nothing is deleted for the sake of what could never fit.
    const std::uint64_t wanted = std::max(reserve_bytes(), need.bytes <= capacity_bytes_ ? need.bytes : 0);

    const auto oldest_allowed = fs::file_time_type::clock::now() - limits_.max_age;
    for (const StoredFile& file : contents.files) {
        const bool is_too_old = file.modified < oldest_allowed;
        if (!is_too_old && has_room(wanted)) break;
        if (is_in_use(file, contents) || ::unlink(file.path.c_str()) != 0) continue;
        used_bytes_ -= file.bytes;
        on_delete(file, is_too_old           ? DeleteReason::max_hours
                        : is_bound_by_disk() ? DeleteReason::disk_full
                                             : DeleteReason::max_mb);
    }
}

std::chrono::seconds RecordFolder::retention(double bytes_per_s) const {
    const auto kept_bytes = static_cast<double>(capacity_bytes_ - reserve_bytes());
    if (kept_bytes >= bytes_per_s * static_cast<double>(limits_.max_age.count())) return limits_.max_age;
    return std::chrono::seconds(static_cast<std::int64_t>(kept_bytes / bytes_per_s));
}

}  // namespace hantei
