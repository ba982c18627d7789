#include "server/runtime/log.hpp"

#include <spdlog/async.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <nlohmann/json.hpp>

namespace hantei {
namespace {

constexpr std::size_t queued_lines = 2048;

/// The message as a JSON string.
class QuotedMessage final : public spdlog::custom_flag_formatter {
public:
    void format(const spdlog::details::log_msg& line, const std::tm&, spdlog::memory_buf_t& out) override {
        const nlohmann::json message = std::string(line.payload.begin(), line.payload.end());
        const std::string text = message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
        out.append(text.data(), text.data() + text.size());
    }

    [[nodiscard]] std::unique_ptr<custom_flag_formatter> clone() const override {
        return std::make_unique<QuotedMessage>();
    }
};

}  // namespace

Log::Log(const std::string& level, const std::string& format) {
    auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
    formatter->add_flag<QuotedMessage>('*').set_pattern(
        format == "json" ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%*})"
                         : "%Y-%m-%dT%H:%M:%S.%eZ %l: %v");
    spdlog::init_thread_pool(queued_lines, 1);
    const auto logger = spdlog::create_async_nb<spdlog::sinks::stderr_sink_mt>("hantei-server");
    logger->set_formatter(std::move(formatter));
    logger->set_level(spdlog::level::from_str(level));
    spdlog::set_default_logger(logger);
}

std::size_t Log::dropped_lines() {
    return spdlog::thread_pool()->overrun_counter();
}

Log::~Log() {
    // The thread ends before the logger does, in an order that ThreadSanitizer can see.
    const auto logger = spdlog::default_logger();
    spdlog::shutdown();
}

}  // namespace hantei
