#pragma once

#include <cerrno>
#include <memory>
#include <vector>

#include "base/core/result.hpp"
#include "protocol/recording/chunk.hpp"

struct ZSTD_CCtx_s;

namespace hantei {

/// Turns chunks into the bytes of a file. One packer serves any number of recordings, on one thread.
class ChunkPacker {
public:
    ChunkPacker();

    /// The chunk's head and its compressed payload. Valid until the next call.
    [[nodiscard]] Bytes pack(const Chunk& chunk);

private:
    std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
    std::vector<std::uint8_t> packed_;
};

/// It holds the seeds of secret spreads, so a recording is not for every user of the machine.
inline constexpr unsigned recording_file_mode = 0640;

/// A failure to create or write a file.
struct FileError : Error {
    /// The system's error number, or 0 if no system call failed.
    int code = 0;

    /// For the system call that has just failed.
    [[nodiscard]] static FileError last(const std::string& path);
    [[nodiscard]] bool is_disk_full() const { return code == ENOSPC || code == EDQUOT; }
};

/// A file that grows by whole chunks, with no buffer of its own to lose. Every error begins with its path.
class RecordingFile {
public:
    enum class IfExists : std::uint8_t { fail, replace };

    /// It is locked for as long as it is open: see `is_being_written`.
    [[nodiscard]] static Result<RecordingFile, FileError> create(const std::string& path, IfExists if_exists);
    RecordingFile(RecordingFile&& other) noexcept;
    RecordingFile& operator=(RecordingFile&&) = delete;
    ~RecordingFile();

    /// On failure the file is as it was, so that later chunks can still follow.
    Result<void, FileError> append(Bytes bytes);
    /// Waits until the disk has all that was appended.
    Result<void, FileError> sync() const;

private:
    RecordingFile(std::string path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}

    std::string path_;
    int descriptor_;
    std::uint64_t size_ = 0;
    /// Part of a chunk could not be taken back. Nothing may follow it, so the file reads as cut short.
    bool is_torn_ = false;
};

/// Whether any process has the file open as a `RecordingFile`.
[[nodiscard]] bool is_being_written(const std::string& path);

}  // namespace hantei
