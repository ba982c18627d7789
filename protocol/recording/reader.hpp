#pragma once

#include <functional>
#include <vector>

#include "base/core/result.hpp"
#include "protocol/recording/chunk.hpp"

namespace hantei {

/// Reads a recording's chunks in order, holding one at a time. Every error begins with its name.
class ChunkReader {
public:
    /// Fills as much of the buffer as it can, and says how much. Less than all means the end.
    using Source = std::function<Result<std::size_t>(MutableBytes)>;

    /// Also reads a pipe.
    [[nodiscard]] static Result<ChunkReader> open(const std::string& path);
    /// The bytes must outlive the reader.
    [[nodiscard]] static Result<ChunkReader> over(Bytes bytes, std::string name);

    /// The next whole chunk, checked and decompressed, with its payload 8-byte aligned and valid until the
    /// next call. Nothing after the end mark, or where the file is cut short.
    [[nodiscard]] Result<std::optional<Chunk>> next();

    /// How many chunks are missing just before the one that `next` last gave.
    [[nodiscard]] std::uint32_t lost_before() const { return lost_before_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    /// An error about the chunk that was read last.
    [[nodiscard]] Error corrupted(const std::string& what) const;

private:
    ChunkReader(Source source, std::string name) : source_(std::move(source)), name_(std::move(name)) {}

    [[nodiscard]] static Result<ChunkReader> start(Source source, std::string name);
    [[nodiscard]] Result<bool> read_whole(MutableBytes buffer);
    [[nodiscard]] Result<std::optional<ChunkHeader>> read_stored();
    [[nodiscard]] Result<Bytes> unpack(const ChunkHeader& header);

    Source source_;
    std::string name_;
    std::vector<std::uint8_t> stored_, plain_;
    std::uint64_t offset_ = 0, chunk_offset_ = 0;
    std::uint64_t next_sequence_ = 0;
    std::uint32_t lost_before_ = 0;
    bool has_ended_ = false;
};

}  // namespace hantei
