#include "client-sim/record_output.hpp"

#include <cstdlib>
#include <filesystem>

#include "client-sim/net/descriptor.hpp"
#include "protocol/recording/stream.hpp"

namespace hantei::sim {

namespace fs = std::filesystem;

Result<std::unique_ptr<RecordOutput>> RecordOutput::open(const Options& options) {
    const std::string& path = options.record_file;
    if (path.empty()) return std::unique_ptr<RecordOutput>();
    const bool runs_here = options.is_virtual || options.mode == Mode::embedded;
    if (!runs_here && !options.servers.empty())
        return Error{"--record cannot reach into a running server; start that with --record-dir"};
    auto file = RecordingFile::create(path, RecordingFile::IfExists::replace);
    if (!file) return file.error();

    std::unique_ptr<RecordOutput> record_output(new RecordOutput(path));
    if (runs_here) {
        record_output->file_.emplace(*std::move(file));
        return record_output;
    }
    std::error_code error;
    if (!fs::is_regular_file(fs::symlink_status(path, error)))
        return Error{path + ": --record needs a regular file, unless --virtual"};
    std::string folder = path + ".XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) return system_failure(folder);
    record_output->folder_ = folder;
    return record_output;
}

RecordOutput::~RecordOutput() {
    std::error_code ignored;
    if (!folder_.empty()) fs::remove_all(folder_, ignored);
}

void RecordOutput::append(Bytes bytes) {
    if (!status_) return;
    if (const auto written = file_->append(bytes); !written) status_ = written.error();
}

void RecordOutput::collect() {
    if (folder_.empty() || is_claimed_) return;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
        if (entry.path().extension() != ".hrec") continue;
        is_claimed_ = true;
        fs::rename(entry.path(), kept_path(), error);
        break;
    }
    if (error) status_ = Error{path_ + ": " + error.message()};
}

Result<void> RecordOutput::finish() {
    collect();
    if (status_ && !is_claimed_) return Error{path_ + ": the server recorded nothing"};
    if (status_ && !folder_.empty()) return copy_recording(kept_path(), path_);
    return status_;
}

}  // namespace hantei::sim
