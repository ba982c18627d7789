#include "protocol/recording/stream.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "base/os/system_failure.hpp"
#include "protocol/recording/writer.hpp"

namespace hantei {
namespace {

using File = RecordingStream::File;

/// A chunk header, and as its payload the header of the game chunk.
constexpr std::size_t reference_bytes = 2 * chunk_header_bytes;

Result<File> open_file(const std::string& path) {
    std::FILE* opened = std::fopen(path.c_str(), "rbe");
    if (opened == nullptr) return system_failure(path);
    return File(opened, [](std::FILE* done) { std::fclose(done); });
}

std::uint64_t size_of(const File& file) {
    struct stat status = {};
    return ::fstat(fileno(file.get()), &status) == 0 ? static_cast<std::uint64_t>(status.st_size) : 0;
}

/// Appends `count` more bytes of the file, and unseals the chunk header that they end with.
std::optional<ChunkHeader> read_to_header(const File& file, std::size_t count,
                                          std::vector<std::uint8_t>& bytes) {
    const std::size_t before = bytes.size();
    bytes.resize(before + count);
    bytes.resize(before + std::fread(&bytes[before], 1, count, file.get()));
    if (bytes.size() < before + count) return std::nullopt;
    SealedHeader sealed{};
    std::copy(bytes.end() - chunk_header_bytes, bytes.end(), sealed.begin());
    return unseal(sealed);
}

Result<RecordingHead> read_head(const File& file, const std::string& path) {
    RecordingHead head;
    const auto first = read_to_header(file, preamble_bytes + chunk_header_bytes, head.bytes);
    if (first && first->stored_bytes <= max_chunk_bytes(ChunkKind::opening)) {
        const auto second = read_to_header(file, first->stored_bytes + chunk_header_bytes, head.bytes);
        if (second && second->kind == ChunkKind::game_reference && second->stored_bytes == chunk_header_bytes)
            head.game = read_to_header(file, chunk_header_bytes, head.bytes);
    }
    if (std::ferror(file.get()) != 0) return system_failure(path);
    if (head.game) head.bytes.resize(head.bytes.size() - reference_bytes);
    return head;
}

/// Opens the game's file beside the recording, at its game chunk.
Result<File> open_game_part(const std::string& recording, const ChunkHeader& game) {
    std::error_code unresolved;
    const std::string path =
        std::filesystem::canonical(recording, unresolved).parent_path() / game_part_name(game);
    auto file = open_file(path);
    if (!file) {
        return Error{fmt::format(
            "{}: its game is stored apart, in {}; put that file beside it, or download the recording "
            "from /v1/recordings",
            recording, file.error().message)};
    }
    if (size_of(*file) != preamble_bytes + chunk_header_bytes + game.stored_bytes ||
        std::fseek(file->get(), preamble_bytes, SEEK_SET) != 0)
        return Error{fmt::format("{}: its game is stored apart, in {}, which is damaged", recording, path)};
    return file;
}

}  // namespace

std::string game_part_name(const ChunkHeader& game) {
    return fmt::format("game-{:016x}.hpart", game.checksum);
}

std::vector<std::uint8_t> game_reference(Bytes game) {
    const Bytes header = game.first(chunk_header_bytes);
    const ChunkHead head = head_of({ChunkKind::game_reference, 1, header}, Compression::none, header);
    std::vector<std::uint8_t> chunk(reference_bytes);
    std::copy(header.begin(), header.end(), std::copy(head.begin(), head.end(), chunk.begin()));
    return chunk;
}

Result<RecordingHead> RecordingHead::read(const std::string& path) {
    const auto file = open_file(path);
    if (!file) return file.error();
    return read_head(*file, path);
}

std::uint64_t RecordingHead::whole_bytes(std::uint64_t file_bytes) const {
    return game ? file_bytes + chunk_header_bytes + game->stored_bytes - reference_bytes : file_bytes;
}

Result<RecordingStream> RecordingStream::open(const std::string& path) {
    const auto file = open_file(path);
    if (!file) return file.error();
    auto head = read_head(*file, path);
    if (!head) return head.error();

    RecordingStream stream;
    if (head->game) {
        const auto game = open_game_part(path, *head->game);
        if (!game) return game.error();
        stream.files_.push_back(*game);
    }
    stream.files_.push_back(*file);
    stream.path_ = path;
    stream.size_ = head->whole_bytes(size_of(*file));
    stream.head_ = std::move(head->bytes);
    return stream;
}

Result<std::size_t> RecordingStream::read(MutableBytes buffer) {
    std::size_t count = std::min(buffer.size(), head_.size());
    std::copy_n(head_.begin(), count, buffer.begin());
    head_.erase(head_.begin(), head_.begin() + static_cast<std::ptrdiff_t>(count));
    while (count < buffer.size() && !files_.empty()) {
        std::FILE* file = files_.front().get();
        count += std::fread(&buffer[count], 1, buffer.size() - count, file);
        if (std::ferror(file) != 0) return system_failure(path_);
        if (count < buffer.size()) files_.erase(files_.begin());
    }
    return count;
}

Result<void> copy_recording(const std::string& input, const std::string& output) {
    auto stream = RecordingStream::open(input);
    if (!stream) return stream.error();
    auto file = RecordingFile::create(output, RecordingFile::IfExists::replace);
    if (!file) return file.error();
    std::vector<std::uint8_t> block(1 << 20);
    while (true) {
        const auto count = stream->read(block);
        if (!count) return count.error();
        if (*count == 0) return {};
        if (const auto written = file->append({block.data(), *count}); !written) return written.error();
    }
}

}  // namespace hantei
