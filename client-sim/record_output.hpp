#pragma once

#include "client-sim/options.hpp"
#include "protocol/recording/writer.hpp"

namespace hantei::sim {

/// The file of --record, which holds one match of a run. It comes from wherever that match runs.
class RecordOutput {
public:
    /// Null without --record.
    [[nodiscard]] static Result<std::unique_ptr<RecordOutput>> open(const Options& options);
    RecordOutput(const RecordOutput&) = delete;
    RecordOutput& operator=(const RecordOutput&) = delete;
    ~RecordOutput();

    /// True for the first match that asks.
    [[nodiscard]] bool claim() { return !std::exchange(is_claimed_, true); }
    /// From a shard in this process. A virtual clock waits for the disk, so nothing is dropped.
    void write(const Chunk& chunk) { append(packer_.pack(chunk)); }
    /// From an embedded host, which frames its own chunks.
    void append(Bytes bytes);

    /// Where the simulator's own server is to record. Empty if the match runs in this process.
    [[nodiscard]] const std::string& folder() const { return folder_; }
    /// Renames the server's first file as soon as there is one, so that it is never pruned. The server writes
    /// on.
    void collect();

    /// Call it once the match is gone. Fails if the file is incomplete.
    Result<void> finish();

private:
    explicit RecordOutput(std::string path) : path_(std::move(path)) {}

    [[nodiscard]] std::string kept_path() const { return folder_ + "/kept.hrec"; }

    std::string path_, folder_;
    std::optional<RecordingFile> file_;
    ChunkPacker packer_;
    bool is_claimed_ = false;
    Result<void> status_;
};

}  // namespace hantei::sim
