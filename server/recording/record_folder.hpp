#pragma once

#include <chrono>
#include <filesystem>
#include <string>

#include "base/core/function_ref.hpp"
#include "protocol/recording/writer.hpp"
#include "shared/wire/token_claims.hpp"

namespace hantei {

struct RecordLimits {
    /// The limit on the total size of the folder's recordings and games.
    std::uint64_t max_bytes = std::uint64_t{10'000} << 20;
    std::chrono::seconds max_age = std::chrono::hours(7 * 24);
};

/// A recording, or the file of a game that is stored once.
struct StoredFile {
    std::filesystem::path path;
    std::filesystem::file_time_type modified;
    std::uint64_t bytes = 0;
    /// The size of a recording once its game is put in.
    std::uint64_t whole_bytes = 0;
    bool is_game = false;
};

/// The recordings that a `RecordFolder` manages in this folder, oldest first.
[[nodiscard]] std::vector<StoredFile> recordings_in(const std::string& folder);
/// The path of the recording of this name, if it is one of those. No name leads out of the folder.
[[nodiscard]] std::optional<std::string> find_recording(const std::string& folder, const std::string& name);

enum class DeleteReason : std::uint8_t { max_hours, max_mb, disk_full };
inline constexpr std::array<const char*, 3> delete_reason_names{"max_hours", "max_mb", "disk_full"};

/// The folder that a server records into. It counts and deletes only regular files that have both a name
/// that a server gives and a recording's signature, so a recording is kept by renaming it.
class RecordFolder {
public:
    /// What `prune` must make room for.
    struct Need {
        std::uint64_t bytes = 0;
        /// A write has just failed for lack of space. A quota or a lack of inodes shows in no other way.
        bool is_disk_full = false;
    };
    using OnDelete = FunctionRef<void(const StoredFile&, DeleteReason)>;

    /// Makes the folder if need be, and checks that it can be written to.
    [[nodiscard]] static Result<RecordFolder> open(const std::string& path, const RecordLimits& limits);

    /// Checks that `open` would succeed, without creating anything.
    static Result<void> check(const std::string& path);

    /// A new file named match-ID-YYYYMMDDTHHMMSSZ.hrec, with -N before the dot if that is taken.
    [[nodiscard]] Result<RecordingFile, FileError> create(MatchId match, std::uint64_t began_unix_s) const;

    // `game` is a game chunk with its header.
    /// Marks the game's file as just used. Returns false if it is not there whole.
    [[nodiscard]] bool touch_game(Bytes game) const;
    /// Writes the game's file, which appears whole or not at all.
    Result<void, FileError> store_game(Bytes game) const;

    /// Deletes what is too old, then the oldest until a tenth of the capacity is free, and what is needed.
    /// It spares files that any process is writing, and games that any recording in the folder refers to.
    void prune(const Need& need, OnDelete on_delete);

    [[nodiscard]] bool has_room(std::uint64_t bytes) const { return used_bytes_ + bytes <= capacity_bytes_; }
    void note_written(std::uint64_t bytes) { used_bytes_ += bytes; }
    [[nodiscard]] std::uint64_t used_bytes() const { return used_bytes_; }
    /// The lesser of the limit and what the disk had room for at the last `prune`.
    [[nodiscard]] std::uint64_t capacity_bytes() const { return capacity_bytes_; }
    [[nodiscard]] bool is_bound_by_disk() const { return capacity_bytes_ < limits_.max_bytes; }
    /// How long a recording is kept while the folder grows at this rate.
    [[nodiscard]] std::chrono::seconds retention(double bytes_per_s) const;

private:
    RecordFolder(std::string path, const RecordLimits& limits)
        : path_(std::move(path)), limits_(limits), capacity_bytes_(limits.max_bytes) {}

    [[nodiscard]] std::uint64_t reserve_bytes() const { return capacity_bytes_ / 10; }

    std::string path_;
    RecordLimits limits_;
    std::uint64_t capacity_bytes_;
    std::uint64_t used_bytes_ = 0;
};

}  // namespace hantei
