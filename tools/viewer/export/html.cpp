#include "tools/viewer/export/html.hpp"

#define ZLIB_CONST
#include <sodium/utils.h>
#include <zlib.h>

#include <vector>

#include "tools/viewer/export/template.hpp"

namespace hantei::viewer {
namespace {

constexpr std::string_view data_marker = "{{data}}";

/// The one compression that every browser undoes by itself.
std::optional<std::vector<std::uint8_t>> gzip(Bytes data) {
    constexpr int gzip_framing = 16;
    z_stream stream{};
    if (data.size() > INT32_MAX ||
        deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + gzip_framing, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        return std::nullopt;
    }
    std::vector<std::uint8_t> packed(deflateBound(&stream, data.size()));
    stream.next_in = data.data();
    stream.avail_in = static_cast<uInt>(data.size());
    stream.next_out = packed.data();
    stream.avail_out = static_cast<uInt>(packed.size());
    const int status = deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    if (status != Z_STREAM_END) return std::nullopt;
    return packed;
}

std::string base64(Bytes bytes) {
    constexpr int variant = sodium_base64_VARIANT_ORIGINAL;
    std::string text(sodium_base64_encoded_len(bytes.size(), variant), '\0');
    sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(), variant);
    text.pop_back();
    return text;
}

}  // namespace

Result<void> check_template() {
    if (!page_template().empty()) return {};
    return Error{
        "this hantei was built without the viewer's page, which needs Node.js 18 and npm at build time: "
        "install "
        "them, leave HANTEI_BUILD_VIEWER on, then run CMake and build again"};
}

Result<std::string> to_html(Bytes data) {
    if (const auto valid = check_template(); !valid) return valid.error();
    const auto packed = gzip(data);
    if (!packed) return Error{"the page's data is too large to compress"};
    std::string page(page_template());
    return std::move(page.replace(page.find(data_marker), data_marker.size(), base64(*packed)));
}

}  // namespace hantei::viewer
