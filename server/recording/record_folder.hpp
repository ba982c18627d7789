#pragma once

#include <chrono>
#include <filesystem>
#include <string>

#include "protocol/recording/writer.hpp"
#include "shared/wire/token_claims.hpp"

namespace hantei {

struct RecordLimits {
    /// The limit on the total size of the folder's recordings.
    std::uint64_t max_bytes = std::uint64_t{10'000} << 20;
    std::chrono::seconds max_age = std::chrono::hours(7 * 24);
};

struct StoredRecording {
    std::filesystem::path path;
    std::filesystem::file_time_type modified;
    std::uint64_t bytes = 0;
};

/// The recordings that a `RecordFolder` manages in this folder, oldest first.
[[nodiscard]] std::vector<StoredRecording> recordings_in(const std::string& folder);

/// The folder that a server records into. It counts and deletes only regular files that have both a name
/// that a server gives and a recording's signature, so a recording is kept by renaming it.
class RecordFolder {
public:
    /// Makes the folder if need be, and checks that it can be written to.
    [[nodiscard]] static Result<RecordFolder> open(const std::string& path, const RecordLimits& limits);

    /// Checks that `open` would succeed, without creating anything.
    static Result<void> check(const std::string& path);

    /// A new file named match-ID-YYYYMMDDTHHMMSSZ.hrec, with -N before the dot if that is taken.
    [[nodiscard]] Result<RecordingFile> create(MatchId match, std::uint64_t began_unix_s) const;
    /// Deletes what is too old, then the oldest until a tenth of the limit is free. It spares files that any
    /// process is writing. Returns how many it deleted.
    std::size_t prune();

    [[nodiscard]] bool has_room(std::size_t bytes) const { return used_bytes_ + bytes <= limits_.max_bytes; }
    void note_written(std::size_t bytes) { used_bytes_ += bytes; }

private:
    RecordFolder(std::string path, const RecordLimits& limits) : path_(std::move(path)), limits_(limits) {}

    std::string path_;
    RecordLimits limits_;
    std::uint64_t used_bytes_ = 0;
};

}  // namespace hantei
