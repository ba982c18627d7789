#include "protocol/recording/reader.hpp"
#include <fmt/core.h>

#include <zstd.h>

#include <algorithm>

#include "protocol/recording/stream.hpp"

namespace hantei {
namespace {

Result<void> check_preamble(Bytes start) {
    if (start.empty()) return Error{"the file is empty, not a recording"};
    const Bytes signature = start.first(std::min(start.size(), recording_signature.size()));
    if (!std::equal(signature.begin(), signature.end(), recording_signature.begin())) {
        return Error{
            "this is not a Hantei recording; hantei-server --record-dir and hantei-sim --record make them"};
    }
    if (start.size() < preamble_bytes) return Error{"the recording is cut short within its first bytes"};
    const auto version = load_little_endian<std::uint32_t>(&start[recording_signature.size()]);
    if (version == recording_version) return {};
    return Error{fmt::format("the recording has format version {} and this Hantei reads version {}{}",
                             version, recording_version,
                             version > recording_version ? "; use a newer release" : "")};
}

bool is_known(ChunkKind kind) {
    return kind >= ChunkKind::opening && kind <= ChunkKind::end;
}

}  // namespace

Result<ChunkReader> ChunkReader::open(const std::string& path) {
    auto stream = RecordingStream::open(path);
    if (!stream) return stream.error();
    return start([stream = *std::move(stream)](MutableBytes buffer) mutable { return stream.read(buffer); },
                 path);
}

Result<ChunkReader> ChunkReader::over(Bytes bytes, std::string name) {
    const auto read = [bytes](MutableBytes buffer) mutable -> Result<std::size_t> {
        const std::size_t count = std::min(buffer.size(), bytes.size());
        std::copy_n(bytes.begin(), count, buffer.begin());
        bytes = bytes.subspan(count);
        return count;
    };
    return start(read, std::move(name));
}

Result<ChunkReader> ChunkReader::start(Source source, std::string name) {
    std::array<std::uint8_t, preamble_bytes> first{};
    const auto count = source(first);
    if (!count) return count.error();
    if (const auto valid = check_preamble({first.data(), *count}); !valid)
        return Error{name + ": " + valid.error().message};
    ChunkReader reader(std::move(source), std::move(name));
    reader.offset_ = preamble_bytes;
    return reader;
}

Error ChunkReader::corrupted(const std::string& what) const {
    return {fmt::format("{}: the recording is corrupted in the chunk at byte {}: {}", name_, chunk_offset_,
                        what)};
}

Result<bool> ChunkReader::read_whole(MutableBytes buffer) {
    if (buffer.empty()) return true;
    const auto count = source_(buffer);
    if (!count) return count.error();
    offset_ += *count;
    return *count == buffer.size();
}

Result<std::optional<ChunkHeader>> ChunkReader::read_stored() {
    constexpr std::optional<ChunkHeader> nothing;
    chunk_offset_ = offset_;
    SealedHeader sealed{};
    const auto has_header = read_whole(sealed);
    if (!has_header) return has_header.error();
    if (has_ended_ && offset_ > chunk_offset_) return corrupted("something follows the end mark");
    if (!*has_header) return nothing;

    const auto header = unseal(sealed);
    if (!header) return corrupted("its header's checksum does not match");
    if (std::max(header->stored_bytes, header->plain_bytes) > max_chunk_bytes(header->kind))
        return corrupted("it is larger than any chunk can be");
    if (header->sequence < next_sequence_) return corrupted("it is out of order");
    stored_.resize(header->stored_bytes);
    const auto has_payload = read_whole(stored_);
    if (!has_payload) return has_payload.error();
    if (!*has_payload) return nothing;
    if (!header->matches(stored_)) return corrupted("its checksum does not match");

    lost_before_ += static_cast<std::uint32_t>(header->sequence - next_sequence_);
    next_sequence_ = std::uint64_t{header->sequence} + 1;
    return header;
}

Result<Bytes> ChunkReader::unpack(const ChunkHeader& header) {
    if (header.compression == Compression::none) {
        if (header.plain_bytes != header.stored_bytes) return corrupted("its two sizes differ");
        return Bytes(stored_);
    }
    plain_.resize(header.plain_bytes);
    const std::size_t size = ZSTD_decompress(plain_.data(), plain_.size(), stored_.data(), stored_.size());
    if (size != plain_.size()) return corrupted("it does not decompress to its stated size");
    return Bytes(plain_);
}

Result<std::optional<Chunk>> ChunkReader::next() {
    lost_before_ = 0;
    while (true) {
        const auto read = read_stored();
        if (!read) return read.error();
        if (!read->has_value()) return std::optional<Chunk>();
        const ChunkHeader& header = **read;
        if (header.kind >= ChunkKind::first_optional) continue;
        if (header.kind == ChunkKind::game_reference) return corrupted("it refers to no game");
        if (!is_known(header.kind) || header.compression > Compression::zstd) {
            return Error{fmt::format(
                "{}: the chunk at byte {} is of a kind that this Hantei does not know; use a newer release",
                name_, chunk_offset_)};
        }
        const auto payload = unpack(header);
        if (!payload) return payload.error();
        has_ended_ = header.kind == ChunkKind::end;
        return std::optional(Chunk{header.kind, header.sequence, *payload});
    }
}

}  // namespace hantei
