#include "shared/formats/game_file/envelope.hpp"

#include <sodium.h>

#include <algorithm>
#include <array>

#include "base/core/crypto.hpp"

namespace hantei {
namespace {

constexpr std::array<std::uint8_t, 8> signature{'H', 'G', 'A', 'M', 'E', '\r', '\n', 0x1A};
constexpr std::size_t signature_letters = 5;
constexpr std::size_t version_at = 8;
constexpr std::size_t size_at = 12;
constexpr std::size_t checksum_at = 16;

using Checksum = std::array<std::uint8_t, game_header_bytes - checksum_at>;

Checksum checksum_of(Bytes file) {
    ensure_crypto();
    const Bytes payload = file.subspan(game_header_bytes);
    Checksum checksum{};
    crypto_generichash_state state;
    crypto_generichash_init(&state, nullptr, 0, checksum.size());
    crypto_generichash_update(&state, file.data(), checksum_at);
    crypto_generichash_update(&state, payload.data(), payload.size());
    crypto_generichash_final(&state, checksum.data(), checksum.size());
    return checksum;
}

/// Whether the start is text with a `=` or a `#` in it. Zeros are let through for UTF-16.
bool looks_like_toml(Bytes file) {
    const Bytes start = file.first(std::min<std::size_t>(file.size(), 256));
    const auto is_text = [](std::uint8_t c) { return c >= ' ' || c == 0 || (c >= '\t' && c <= '\r'); };
    const auto is_syntax = [](std::uint8_t c) { return c == '=' || c == '#'; };
    return std::all_of(start.begin(), start.end(), is_text) &&
           std::any_of(start.begin(), start.end(), is_syntax);
}

Result<void> check_signature(Bytes file) {
    if (file.empty()) return Error{"the file is empty; `hantei bake game.toml` makes a baked game"};
    const auto [in_file, in_signature] =
        std::mismatch(file.begin(), file.end(), signature.begin(), signature.end());
    if (in_file == file.end() || in_signature == signature.end()) return {};
    if (in_signature >= signature.begin() + signature_letters) {
        return Error{"the baked game is corrupted, perhaps by a change of line endings; copy it as binary"};
    }
    if (looks_like_toml(file)) {
        return Error{"this looks like TOML, not a baked game; bake it first with `hantei bake`"};
    }
    return Error{"this is not a baked game; `hantei bake game.toml` makes one"};
}

Error cut_short(std::size_t size, const std::string& expected) {
    return {"the baked game is cut short at " + std::to_string(size) + " bytes of " + expected +
            "; copy or bake it again"};
}

}  // namespace

std::vector<std::uint8_t> seal_game(Bytes payload) {
    std::vector<std::uint8_t> file(game_header_bytes + payload.size());
    std::copy(signature.begin(), signature.end(), file.data());
    store_little_endian(&file[version_at], game_file_version);
    store_little_endian(&file[size_at], static_cast<std::uint32_t>(payload.size()));
    std::copy(payload.begin(), payload.end(), file.data() + game_header_bytes);
    const Checksum checksum = checksum_of(file);
    std::copy(checksum.begin(), checksum.end(), &file[checksum_at]);
    return file;
}

Result<GamePayload> unseal_game(Bytes file) {
    if (const auto valid = check_signature(file); !valid) return valid.error();
    if (file.size() < game_header_bytes) {
        return cut_short(file.size(), "a header of " + std::to_string(game_header_bytes));
    }
    const auto version = load_little_endian<std::uint32_t>(&file[version_at]);
    if (version == 0 || version > game_file_version) {
        return Error{"the baked game has format version " + std::to_string(version) +
                     " and this Hantei reads 1 to " + std::to_string(game_file_version) +
                     (version > game_file_version ? "; upgrade, or" : ";") +
                     " bake it again with this release"};
    }
    const std::uint64_t size =
        game_header_bytes + std::uint64_t{load_little_endian<std::uint32_t>(&file[size_at])};
    if (size > max_game_file_bytes) {
        return Error{"the baked game is corrupted: it claims more than the limit of " +
                     std::to_string(max_game_file_bytes >> 20) + " MiB"};
    }
    if (file.size() < size) return cut_short(file.size(), std::to_string(size));
    const Checksum checksum = checksum_of(file);
    if (file.size() != size || !std::equal(checksum.begin(), checksum.end(), &file[checksum_at])) {
        return Error{"the baked game is corrupted: its checksum does not match; copy or bake it again"};
    }
    return GamePayload{file.subspan(game_header_bytes),
                       GameHash{load_little_endian<std::uint64_t>(checksum.data())}};
}

}  // namespace hantei
