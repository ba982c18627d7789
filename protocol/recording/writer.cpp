#include "protocol/recording/writer.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>

#include "base/os/system_failure.hpp"

namespace hantei {
namespace {

/// The fastest level that has Huffman coding, which the small values of bones need.
constexpr int zstd_level = 1;

}  // namespace

ChunkPacker::ChunkPacker() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {}

Bytes ChunkPacker::pack(const Chunk& chunk) {
    const Bytes plain = chunk.payload;
    const std::size_t payload_at = head_bytes(chunk);
    packed_.resize(std::max(packed_.size(), payload_at + plain.size()));
    std::uint8_t* const payload = packed_.data() + payload_at;

    // With no more room than the plain bytes take, whatever would not shrink fails, and is stored as it is.
    std::size_t size = context_ ? ZSTD_compressCCtx(context_.get(), payload, plain.size(), plain.data(),
                                                    plain.size(), zstd_level)
                                : plain.size();
    const bool has_shrunk = ZSTD_isError(size) == 0 && size < plain.size();
    if (!has_shrunk) {
        size = plain.size();
        std::copy(plain.begin(), plain.end(), payload);
    }
    const ChunkHead head =
        head_of(chunk, has_shrunk ? Compression::zstd : Compression::none, {payload, size});
    std::copy(head.begin(), head.end(), packed_.begin());
    return {packed_.data(), payload_at + size};
}

FileError FileError::last(const std::string& path) {
    const int code = errno;
    return {system_failure(path), code};
}

Result<RecordingFile, FileError> RecordingFile::create(const std::string& path, IfExists if_exists) {
    const int flags =
        O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (if_exists == IfExists::fail ? O_EXCL : O_TRUNC);
    const int descriptor = ::open(path.c_str(), flags, recording_file_mode);
    if (descriptor < 0) return FileError::last(path);
    // A file that is replaced would otherwise keep a mode that lets anyone read it.
    if (struct stat status = {}; ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        ::fchmod(descriptor, status.st_mode & recording_file_mode);
    // A file system without locks can still be recorded to.
    ::flock(descriptor, LOCK_EX | LOCK_NB);
    return RecordingFile(path, descriptor);
}

RecordingFile::RecordingFile(RecordingFile&& other) noexcept
    : path_(std::move(other.path_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      size_(other.size_),
      is_torn_(other.is_torn_) {}

RecordingFile::~RecordingFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

Result<void, FileError> RecordingFile::append(Bytes bytes) {
    if (is_torn_) return FileError{{path_ + ": an earlier write failed partway"}};
    for (Bytes rest = bytes; !rest.empty();) {
        const ssize_t written = ::write(descriptor_, rest.data(), rest.size());
        if (written < 0 && errno == EINTR) continue;
        if (written <= 0) {
            FileError error = FileError::last(path_);
            is_torn_ = rest.size() < bytes.size() && ::ftruncate(descriptor_, static_cast<off_t>(size_)) != 0;
            return error;
        }
        rest = rest.subspan(static_cast<std::size_t>(written));
    }
    size_ += bytes.size();
    return {};
}

Result<void, FileError> RecordingFile::sync() const {
    if (::fsync(descriptor_) != 0) return FileError::last(path_);
    return {};
}

bool is_being_written(const std::string& path) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return false;
    const bool is_locked = ::flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    ::close(descriptor);
    return is_locked;
}

}  // namespace hantei
