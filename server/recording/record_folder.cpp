#include "server/recording/record_folder.hpp"
#include <fmt/core.h>

#include <fnmatch.h>
#include <unistd.h>

#include <cstdio>
#include <ctime>
#include <filesystem>

namespace hantei {
namespace {

namespace fs = std::filesystem;

constexpr int max_namesakes = 100;

bool has_server_name(const fs::path& path) {
    const auto digits = [](int count) {
        std::string pattern;
        while (count-- > 0)
            pattern += "[0-9]";
        return pattern;
    };
    const std::string stem = "match-[0-9]*-" + digits(8) + 'T' + digits(6) + 'Z';
    const auto ends = {std::string(), '-' + digits(1), '-' + digits(2)};
    return std::any_of(ends.begin(), ends.end(), [&](const std::string& end) {
        return fnmatch((stem + end + ".hrec").c_str(), path.filename().c_str(), 0) == 0;
    });
}

/// Whether the file begins as a recording does. An empty file counts, since a full disk leaves those.
bool has_signature(const fs::path& path) {
    std::FILE* file = std::fopen(path.c_str(), "rb");
    if (file == nullptr) return false;
    std::array<std::uint8_t, recording_signature.size()> start{};
    const std::size_t count = std::fread(start.data(), 1, start.size(), file);
    std::fclose(file);
    return std::equal(start.data(), start.data() + count, recording_signature.begin());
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

std::vector<StoredRecording> recordings_in(const std::string& folder) {
    std::vector<StoredRecording> found;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::error_code gone;
        if (!has_server_name(entry->path()) || !fs::is_regular_file(entry->symlink_status(gone)) ||
            !has_signature(entry->path()))
            continue;
        const auto modified = entry->last_write_time(gone);
        const std::uint64_t bytes = gone ? 0 : entry->file_size(gone);
        if (!gone) found.push_back({entry->path(), modified, bytes});
    }
    std::sort(found.begin(), found.end(),
              [](const StoredRecording& a, const StoredRecording& b) { return a.modified < b.modified; });
    return found;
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

Result<RecordingFile> RecordFolder::create(MatchId match, std::uint64_t began_unix_s) const {
    const std::string stem =
        fmt::format("{}/match-{}-{}", path_, static_cast<std::uint64_t>(match), utc_stamp(began_unix_s));
    std::string path = stem + ".hrec";
    for (int number = 2; number < max_namesakes && ::access(path.c_str(), F_OK) == 0; ++number) {
        path = fmt::format("{}-{}.hrec", stem, number);
    }
    return RecordingFile::create(path, RecordingFile::IfExists::fail);
}

std::size_t RecordFolder::prune() {
    const std::vector<StoredRecording> found = recordings_in(path_);
    used_bytes_ = 0;
    for (const StoredRecording& file : found) {
        used_bytes_ += file.bytes;
    }
    const auto oldest_allowed = fs::file_time_type::clock::now() - limits_.max_age;
    std::size_t deleted = 0;
    for (const StoredRecording& file : found) {
        if (file.modified >= oldest_allowed && has_room(limits_.max_bytes / 10)) break;
        if (is_being_written(file.path) || ::unlink(file.path.c_str()) != 0) continue;
        used_bytes_ -= file.bytes;
        ++deleted;
    }
    return deleted;
}

}  // namespace hantei
