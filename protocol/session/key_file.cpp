#include "protocol/session/key_file.hpp"

#include "base/os/files.hpp"
#include "base/text/plain_text.hpp"

namespace hantei {

Result<KeyRing> load_keys(const std::string& path) {
    constexpr std::size_t max_key_file_bytes = 1 << 16;
    const auto file = read_file(path, max_key_file_bytes);
    if (!file) return file.error();
    const auto text = plain_text(as_text(*file));
    auto keys = text ? parse_keys(*text) : text.error();
    if (!keys) return Error{path + ": " + keys.error().message};
    return keys;
}

}  // namespace hantei
