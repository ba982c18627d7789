// Godot's Variant, with conversions to and from the values of the C API.
#pragma once

#include <array>
#include <concepts>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "bindings/godot/native/engine.hpp"
#include "hantei/hantei.h"

namespace hantei::godot {

/// Owns one Variant. Reading it as a type that Godot cannot convert it to throws std::invalid_argument.
class Variant {
public:
    /// All zero bits are Godot's null.
    Variant() = default;
    Variant(bool value);
    Variant(double value);
    template <std::integral Integer>
    Variant(Integer value) : Variant(from_integer(static_cast<int64_t>(value))) {}
    Variant(const char* text);
    Variant(const hantei_vec3& vector);
    Variant(const hantei_quat& rotation);
    /// A Transform3D.
    Variant(const hantei_bone& bone);

    Variant(const Variant& other) : Variant(copy_of(other.get())) {}
    Variant(Variant&& other) noexcept : opaque_(std::exchange(other.opaque_, {})) {}
    Variant& operator=(const Variant&) = delete;
    ~Variant();

    static Variant copy_of(GDExtensionConstVariantPtr variant);
    static Variant dictionary(std::initializer_list<std::pair<const char*, Variant>> entries);
    static Variant packed(std::span<const uint8_t> bytes);
    static Variant array();
    /// An Array of `convert(item)` for each item.
    template <class Item, class Convert>
    static Variant array(const Item* items, size_t count, Convert convert) {
        Variant result = array();
        for (const Item& item : std::span(items, count))
            result.append(convert(item));
        return result;
    }

    [[nodiscard]] bool is_null() const;
    [[nodiscard]] int64_t integer() const;
    template <std::integral Integer>
    [[nodiscard]] Integer as() const {
        return static_cast<Integer>(integer());
    }
    [[nodiscard]] double real() const;
    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::vector<uint8_t> bytes() const;
    [[nodiscard]] hantei_vec3 vector() const;
    /// Splits a Transform3D into position, rotation and scale.
    [[nodiscard]] hantei_bone bone() const;

    [[nodiscard]] size_t size() const;
    /// An Array's item or a Dictionary's value; null if there is none.
    [[nodiscard]] Variant at(const Variant& key) const;
    void set(const char* key, const Variant& value);
    void append(const Variant& item);

    [[nodiscard]] GDExtensionConstVariantPtr get() const { return opaque_.data(); }

private:
    static Variant from_integer(int64_t value);
    static Variant wrap(GDExtensionVariantType type, void* value);
    static Variant construct(GDExtensionVariantType type, const Variant* from);
    void unwrap(GDExtensionVariantType type, void* value) const;
    Variant call(const char* method, const Variant* argument) const;
    GDExtensionVariantPtr storage() { return opaque_.data(); }

    /// The size in a single-precision build of Godot, which is the only kind that loads the library.
    std::array<uint64_t, 3> opaque_{};
};

}  // namespace hantei::godot
