#include "base/text/plain_text.hpp"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

namespace hantei {
namespace {

Result<std::string> to_utf8(std::string_view file) {
    if (file.size() > INT32_MAX) return Error{"is too large for a text file"};
    UErrorCode status = U_ZERO_ERROR;
    std::int32_t mark = 0;
    const char* encoding =
        ucnv_detectUnicodeSignature(file.data(), static_cast<int>(file.size()), &mark, &status);
    if (encoding == nullptr) return std::string(file);

    const icu::LocalUConverterPointer converter(ucnv_open(encoding, &status));
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    const icu::UnicodeString text(file.data() + mark, static_cast<int>(file.size()) - mark,
                                  converter.getAlias(), status);
    if (U_FAILURE(status) != 0)
        return Error{fmt::format(
            "is damaged or is not text: it begins as {} but does not go on so; save it as UTF-8", encoding)};
    std::string utf8;
    return text.toUTF8String(utf8);
}

}  // namespace

Result<std::string> plain_text(std::string_view file) {
    const auto decoded = to_utf8(file);
    if (!decoded) return decoded.error();
    std::string_view text = *decoded;
    if (text.substr(0, 2).find('\0') != std::string_view::npos)
        return Error{"is not text, or is UTF-16 with no byte order mark; save it as UTF-8"};
    if (text.ends_with('\x1A')) text.remove_suffix(1);  // The end-of-file mark that DOS tools append.
    std::string plain;
    plain.reserve(text.size());
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i, 2) != "\r\n") plain += text[i] == '\r' ? '\n' : text[i];
    }
    return plain;
}

}  // namespace hantei
