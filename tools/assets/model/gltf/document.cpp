#include "tools/assets/model/gltf/document.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>
#include <sodium/utils.h>

#include <algorithm>
#include <bit>

#include "base/core/number_text.hpp"
#include "base/os/files.hpp"
#include "base/text/plain_text.hpp"
#include "base/text/suggest.hpp"

namespace hantei::gltf {
namespace {

struct ComponentType {
    std::size_t code, bytes;
    /// The integer that stands for 1 when it is normalised.
    double largest;
    double (*load)(const std::uint8_t*);
};

template <typename Number, typename Bits>
double load(const std::uint8_t* at) {
    return std::bit_cast<Number>(load_little_endian<Bits>(at));
}

const ComponentType& component_type_of(const JsonValue& code) {
    static constexpr std::array<ComponentType, 6> types{{{5120, 1, 127, load<std::int8_t, std::uint8_t>},
                                                         {5121, 1, 255, load<std::uint8_t, std::uint8_t>},
                                                         {5122, 2, 32767, load<std::int16_t, std::uint16_t>},
                                                         {5123, 2, 65535, load<std::uint16_t, std::uint16_t>},
                                                         {5125, 4, 0, load<std::uint32_t, std::uint32_t>},
                                                         {5126, 4, 0, load<float, std::uint32_t>}}};
    for (const ComponentType& type : types) {
        if (type.code == code.whole()) return type;
    }
    code.fail("is not a component type");
}

bool is_not_finite(double number) {
    return !std::isfinite(number);
}

JsonValue parse_json(Bytes bytes) {
    // Some writers pad a GLB's JSON with zeros and not with spaces.
    auto text = plain_text(as_text(bytes));
    if (!text) throw Refusal(text.error().message);
    text->erase(text->find_last_not_of('\0') + 1);
    return JsonValue::parse(*text);
}

std::string percent_decoded(std::string_view uri) {
    std::string text;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        const auto byte =
            uri[i] == '%' && i + 2 < uri.size() ? parse_whole(uri.substr(i + 1, 2), 16) : std::nullopt;
        text += byte ? static_cast<char>(*byte) : uri[i];
        if (byte) i += 2;
    }
    return text;
}

std::vector<std::uint8_t> read_uri(const JsonValue& value, ReadBeside read_beside) {
    const std::string uri = value.text_or();
    if (uri.starts_with("data:")) {
        const std::size_t comma = uri.find(',');
        if (comma == std::string::npos) value.fail("is a data URI without data");
        const std::string data = percent_decoded(std::string_view(uri).substr(comma + 1));
        if (!uri.substr(0, comma).ends_with(";base64")) return {data.begin(), data.end()};
        std::vector<std::uint8_t> bytes(data.size() + 1);
        std::size_t size = 0;
        if (sodium_base642bin(bytes.data(), bytes.size(), data.data(), data.size(), "= \r\n", &size, nullptr,
                              sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0) {
            value.fail("is not base64");
        }
        bytes.resize(size);
        return bytes;
    }
    if (uri.find("://") != std::string::npos)
        throw Refusal(fmt::format("its buffer {} is not a relative path; export it as GLB", in_quotes(uri)));
    auto bytes = read_beside(percent_decoded(uri));
    if (!bytes) throw Refusal(bytes.error().message);
    return *std::move(bytes);
}

}  // namespace

Normalisation::Normalisation(const JsonValue& accessor) {
    if (accessor["normalized"].boolean_or(false))
        largest_ = component_type_of(accessor["componentType"]).largest;
}

Document::Document(Bytes file, ReadBeside read_beside, std::size_t max_elements)
    : chunks_(split(file)),
      json_(parse_json(chunks_.json)),
      read_beside_(read_beside),
      max_elements_(max_elements) {}

Document::Chunks Document::split(Bytes file) {
    constexpr std::size_t header_bytes = 12, chunk_header_bytes = 8;
    if (!as_text(file).starts_with("glTF")) return {file, {}};
    const auto word = [&](std::size_t at) {
        return std::size_t{load_little_endian<std::uint32_t>(&file[at])};
    };
    const char* const cut_short = "the file is cut short; copy or export it again";
    if (file.size() < header_bytes || file.size() < word(8)) throw Refusal(cut_short);
    if (word(4) != 2) throw Refusal(fmt::format("is GLB version {}; export it as glTF 2.0", word(4)));
    Chunks chunks;
    for (std::size_t at = header_bytes; at + chunk_header_bytes <= word(8);) {
        const std::size_t size = word(at), start = at + chunk_header_bytes;
        if (size > file.size() - start) throw Refusal(cut_short);
        const std::string_view type = as_text(file.subspan(at + 4, 4));
        if (type == "JSON" && chunks.json.empty()) chunks.json = file.subspan(start, size);
        if (type.starts_with("BIN") && chunks.binary.empty()) chunks.binary = file.subspan(start, size);
        at = start + size;
    }
    return chunks;
}

void Document::spend(std::size_t elements) {
    spent_ += elements;
    if (spent_ <= max_elements_) return;
    throw Refusal(fmt::format("the limit is {} vertices, indices, instances and keys in a file; export less",
                              max_elements_));
}

Bytes Document::buffer(const JsonValue& index) {
    const JsonValue description = json_["buffers"].at(index), uri = description["uri"];
    if (uri.exists() && !buffers_.contains(index.whole()))
        buffers_[index.whole()] = read_uri(uri, read_beside_);
    if (!uri.exists() && index.whole() != 0) uri.fail("is missing");
    const Bytes bytes = uri.exists() ? Bytes(buffers_[index.whole()]) : chunks_.binary;
    const std::size_t size = description["byteLength"].whole();
    if (bytes.size() >= size) return bytes.first(size);
    throw Refusal(fmt::format("its buffer {} is cut short: it has {} of {} bytes; copy or export it again",
                              in_quotes(uri.text_or("BIN")), bytes.size(), size));
}

Bytes Document::range(const JsonValue& object) {
    const Bytes whole = buffer(object["buffer"]);
    const std::size_t offset = object["byteOffset"].whole_or(0), size = object["byteLength"].whole();
    if (offset + size > whole.size()) object.fail("runs past the end of its buffer");
    return whole.subspan(offset, size);
}

std::vector<std::uint8_t> Document::decode_meshopt(const JsonValue& compressed, std::string_view name) {
    const Bytes source = range(compressed);
    const std::size_t count = compressed["count"].whole(), stride = compressed["byteStride"].whole();
    const std::string mode = compressed["mode"].text_or(), filter = compressed["filter"].text_or("NONE");
    // meshoptimizer asserts these.
    const bool is_attributes = mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0;
    const bool is_indices = (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) &&
                            (stride == 2 || stride == 4) && filter == "NONE";
    const bool suits_filter =
        (filter != "OCTAHEDRAL" || stride <= 8) && (filter != "QUATERNION" || stride == 8);
    if ((!is_attributes && !is_indices) || !suits_filter || count == 0 || source.empty())
        compressed.fail("has a mode, filter, count and stride that do not go together");

    spend(count * stride / 16);
    std::vector<std::uint8_t> bytes(count * stride);
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) =
        meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
    if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
    if (decode(bytes.data(), count, stride, source.data(), source.size()) != 0) {
        constexpr std::uint8_t attributes_version_1 = 0xA1;
        if (!is_attributes || source[0] != attributes_version_1) compressed.fail("cannot be decompressed");
        throw Refusal(
            fmt::format("it needs version 1 of the bitstream of {}, which this build's meshoptimizer "
                        "lacks; export it with EXT_meshopt_compression, as gltfpack -cc does",
                        name));
    }
    if (filter == "OCTAHEDRAL")
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    else if (filter == "QUATERNION")
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    else if (filter == "EXPONENTIAL")
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    else if (filter != "NONE")
        compressed["filter"].fail("is not one for positions, weights or keys");
    return bytes;
}

Bytes Document::view(const JsonValue& index) {
    const JsonValue description = json_["bufferViews"].at(index);
    for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
        const JsonValue compressed = description.extension(name);
        if (!compressed.exists()) continue;
        if (!decoded_views_.contains(index.whole()))
            decoded_views_[index.whole()] = decode_meshopt(compressed, name);
        return decoded_views_[index.whole()];
    }
    return range(description);
}

std::vector<double> Document::read_numbers(const JsonValue& source, const JsonValue& component_type,
                                           std::size_t count, std::size_t width) {
    const ComponentType& type = component_type_of(component_type);
    const Bytes bytes = view(source["bufferView"]);
    const std::size_t size = width * type.bytes, offset = source["byteOffset"].whole_or(0);
    const std::size_t stride =
        std::max(json_["bufferViews"].at(source["bufferView"])["byteStride"].whole_or(0), size);
    if (count > 0 && offset + (count - 1) * stride + size > bytes.size())
        source.fail("runs past the end of its buffer view");
    std::vector<double> numbers(count * width);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] = type.load(&bytes[offset + i / width * stride + i % width * type.bytes]);
    }
    return numbers;
}

Elements Document::raw_accessor(const JsonValue& index, std::size_t width) {
    const JsonValue description = json_["accessors"].at(index), type = description["componentType"];
    const std::string shape = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : fmt::format("VEC{}", width);
    if (description["type"].text_or() != shape) description["type"].fail("must be " + shape);
    const std::size_t count = description["count"].whole();
    spend(count * ((width + 3) / 4));
    Elements elements{width, description["bufferView"].exists()
                                 ? read_numbers(description, type, count, width)
                                 : std::vector<double>(count * width)};

    if (const JsonValue sparse = description["sparse"]; sparse.exists()) {
        const std::size_t changed = sparse["count"].index(count + 1);
        const auto places = read_numbers(sparse["indices"], sparse["indices"]["componentType"], changed, 1);
        const auto values = read_numbers(sparse["values"], type, changed, width);
        for (std::size_t i = 0; i < changed; ++i) {
            if (!(places[i] >= 0 && places[i] < static_cast<double>(count)))
                sparse["indices"].fail("names an element that the accessor lacks");
            std::copy_n(&values[i * width], width,
                        &elements.numbers[static_cast<std::size_t>(places[i]) * width]);
        }
    }
    std::transform(elements.numbers.begin(), elements.numbers.end(), elements.numbers.begin(),
                   Normalisation(description));
    return elements;
}

Elements Document::accessor(const JsonValue& index, std::size_t width) {
    Elements elements = raw_accessor(index, width);
    if (std::any_of(elements.numbers.begin(), elements.numbers.end(), is_not_finite))
        json_["accessors"].at(index).fail("holds a number that is not finite");
    return elements;
}

Elements Document::weights(const JsonValue& index) {
    Elements elements = raw_accessor(index, 4);
    std::replace_if(elements.numbers.begin(), elements.numbers.end(), is_not_finite, 0.0);
    return elements;
}

}  // namespace hantei::gltf
