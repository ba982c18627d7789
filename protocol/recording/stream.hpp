#pragma once

#include <cstdio>
#include <memory>
#include <vector>

#include "base/core/result.hpp"
#include "protocol/recording/chunk.hpp"

// A server stores a large game once, in a file beside its recordings. Each recording then has a reference in
// place of its game chunk. docs/recordings.md specifies both.

namespace hantei {

/// The name of the file that holds the game chunk with this header.
[[nodiscard]] std::string game_part_name(const ChunkHeader& game);

/// The chunk that stands for `game`, which is a game chunk with its header.
[[nodiscard]] std::vector<std::uint8_t> game_reference(Bytes game);

/// The start of a file, read as far as a game reference would reach.
struct RecordingHead {
    /// What was read, less the game reference. It need not be valid: `ChunkReader` judges that.
    std::vector<std::uint8_t> bytes;
    /// The header of the game chunk that the file refers to, if it does.
    std::optional<ChunkHeader> game;

    [[nodiscard]] static Result<RecordingHead> read(const std::string& path);
    /// The size of a file of `file_bytes` once its game is put in.
    [[nodiscard]] std::uint64_t whole_bytes(std::uint64_t file_bytes) const;
};

/// The bytes of a recording that opens alone: the file's own, with the game in place of a reference to it.
class RecordingStream {
public:
    using File = std::shared_ptr<std::FILE>;

    /// Also reads a pipe. Every error begins with the path.
    [[nodiscard]] static Result<RecordingStream> open(const std::string& path);

    /// Fills as much of the buffer as it can, and says how much. Less than all means the end.
    [[nodiscard]] Result<std::size_t> read(MutableBytes buffer);
    /// How many bytes there were to read at `open`. It means nothing for a pipe.
    [[nodiscard]] std::uint64_t size() const { return size_; }

private:
    RecordingStream() = default;

    std::string path_;
    std::vector<std::uint8_t> head_;
    /// What follows the head, in order: the game's file, if there is one, and the rest of the recording's.
    std::vector<File> files_;
    std::uint64_t size_ = 0;
};

/// Copies a recording into a file that opens alone, in place of whatever `output` holds.
Result<void> copy_recording(const std::string& input, const std::string& output);

}  // namespace hantei
