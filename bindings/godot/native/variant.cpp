#include "bindings/godot/native/variant.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <stdexcept>

namespace hantei::godot {
namespace {

/// Godot's Transform3D. Its basis is stored by rows, and GLM's matrices by columns.
struct Transform {
    glm::mat3 transposed_basis;
    glm::vec3 origin;
};

/// Room for a String or a PackedByteArray, which it destroys.
struct Builtin {
    GDExtensionVariantType type;
    std::array<uint64_t, 2> opaque{};
    ~Builtin() { HANTEI_ENGINE(VariantGetPtrDestructor, variant_get_ptr_destructor)(type)(opaque.data()); }
};

glm::vec3 narrow(const hantei_vec3& v) {
    return {v.x, v.y, v.z};
}

glm::quat narrow(const hantei_quat& q) {
    return glm::quat(glm::dquat(q.w, q.x, q.y, q.z));
}

}  // namespace

Variant::Variant(bool value) : Variant(wrap(GDEXTENSION_VARIANT_TYPE_BOOL, &value)) {}

Variant::Variant(double value) : Variant(wrap(GDEXTENSION_VARIANT_TYPE_FLOAT, &value)) {}

Variant::Variant(const char* text) {
    Builtin string{GDEXTENSION_VARIANT_TYPE_STRING};
    HANTEI_ENGINE(StringNewWithUtf8Chars, string_new_with_utf8_chars)(string.opaque.data(), text);
    wrap(string.type, string.opaque.data()).opaque_.swap(opaque_);
}

Variant::Variant(const hantei_vec3& vector) {
    glm::vec3 value = narrow(vector);
    wrap(GDEXTENSION_VARIANT_TYPE_VECTOR3, &value).opaque_.swap(opaque_);
}

Variant::Variant(const hantei_quat& rotation) {
    glm::vec4 value(rotation.x, rotation.y, rotation.z, rotation.w);
    wrap(GDEXTENSION_VARIANT_TYPE_QUATERNION, &value).opaque_.swap(opaque_);
}

Variant::Variant(const hantei_bone& bone) {
    glm::mat3 basis = glm::mat3_cast(narrow(bone.rotation));
    for (int axis = 0; axis < 3; ++axis)
        basis[axis] *= narrow(bone.stretch)[axis];
    Transform value{glm::transpose(basis), narrow(bone.position)};
    wrap(GDEXTENSION_VARIANT_TYPE_TRANSFORM3D, &value).opaque_.swap(opaque_);
}

Variant::~Variant() {
    HANTEI_ENGINE(VariantDestroy, variant_destroy)(storage());
}

Variant Variant::copy_of(GDExtensionConstVariantPtr variant) {
    Variant result;
    HANTEI_ENGINE(VariantNewCopy, variant_new_copy)(result.storage(), variant);
    return result;
}

Variant Variant::dictionary(std::initializer_list<std::pair<const char*, Variant>> entries) {
    Variant result = construct(GDEXTENSION_VARIANT_TYPE_DICTIONARY, nullptr);
    for (const auto& [key, value] : entries)
        result.set(key, value);
    return result;
}

void Variant::set(const char* key, const Variant& value) {
    GDExtensionBool valid = 0;
    HANTEI_ENGINE(VariantSet, variant_set)(storage(), Variant(key).get(), value.get(), &valid);
}

Variant Variant::packed(std::span<const uint8_t> bytes) {
    const Variant items = array(bytes.data(), bytes.size(), [](uint8_t byte) { return byte; });
    return construct(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, &items);
}

Variant Variant::array() {
    return construct(GDEXTENSION_VARIANT_TYPE_ARRAY, nullptr);
}

bool Variant::is_null() const {
    return HANTEI_ENGINE(VariantGetType, variant_get_type)(get()) == GDEXTENSION_VARIANT_TYPE_NIL;
}

int64_t Variant::integer() const {
    int64_t value = 0;
    unwrap(GDEXTENSION_VARIANT_TYPE_INT, &value);
    return value;
}

double Variant::real() const {
    double value = 0;
    unwrap(GDEXTENSION_VARIANT_TYPE_FLOAT, &value);
    return value;
}

std::string Variant::text() const {
    Builtin string{GDEXTENSION_VARIANT_TYPE_STRING};
    unwrap(string.type, string.opaque.data());
    const auto to_utf8 = HANTEI_ENGINE(StringToUtf8Chars, string_to_utf8_chars);
    std::string result(to_utf8(string.opaque.data(), nullptr, 0), '\0');
    to_utf8(string.opaque.data(), result.data(), std::ssize(result));
    return result;
}

std::vector<uint8_t> Variant::bytes() const {
    Builtin packed{GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY};
    unwrap(packed.type, packed.opaque.data());
    const size_t count = size();
    if (count == 0) return {};
    const uint8_t* first = HANTEI_ENGINE(PackedByteArrayOperatorIndexConst,
                                         packed_byte_array_operator_index_const)(packed.opaque.data(), 0);
    return {first, first + count};
}

hantei_vec3 Variant::vector() const {
    glm::vec3 value{};
    unwrap(GDEXTENSION_VARIANT_TYPE_VECTOR3, &value);
    return {value.x, value.y, value.z};
}

hantei_bone Variant::bone() const {
    Transform value{};
    unwrap(GDEXTENSION_VARIANT_TYPE_TRANSFORM3D, &value);
    glm::dmat3 basis = glm::transpose(value.transposed_basis);
    glm::dvec3 scale{};
    for (int axis = 0; axis < 3; ++axis) {
        // Games hide a limb by scaling its bone to zero.
        scale[axis] = std::max(glm::length(basis[axis]), 1e-9);
        basis[axis] /= scale[axis];
    }
    const glm::dquat turn = glm::normalize(glm::quat_cast(basis));
    return {{value.origin.x, value.origin.y, value.origin.z},
            {turn.x, turn.y, turn.z, turn.w},
            {scale.x, scale.y, scale.z}};
}

size_t Variant::size() const {
    return call("size", nullptr).as<size_t>();
}

Variant Variant::at(const Variant& key) const {
    Variant result;
    GDExtensionBool valid = 0;
    HANTEI_ENGINE(VariantGet, variant_get)(get(), key.get(), result.storage(), &valid);
    return result;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the Array that this refers to.
void Variant::append(const Variant& item) {
    call("append", &item);
}

Variant Variant::from_integer(int64_t value) {
    return wrap(GDEXTENSION_VARIANT_TYPE_INT, &value);
}

Variant Variant::wrap(GDExtensionVariantType type, void* value) {
    Variant result;
    HANTEI_ENGINE(GetVariantFromTypeConstructor, get_variant_from_type_constructor)
    (type)(result.storage(), value);
    return result;
}

Variant Variant::construct(GDExtensionVariantType type, const Variant* from) {
    Variant result;
    GDExtensionConstVariantPtr argument = from ? from->get() : nullptr;
    GDExtensionCallError error{};
    HANTEI_ENGINE(VariantConstruct, variant_construct)
    (type, result.storage(), &argument, from ? 1 : 0, &error);
    if (error.error != GDEXTENSION_CALL_OK) throw std::invalid_argument("an argument has the wrong type");
    return result;
}

void Variant::unwrap(GDExtensionVariantType type, void* value) const {
    // Godot's accessor does not check the type, so convert first.
    const bool has_type = HANTEI_ENGINE(VariantGetType, variant_get_type)(get()) == type;
    Variant converted = has_type ? *this : construct(type, this);
    HANTEI_ENGINE(GetVariantToTypeConstructor, get_variant_to_type_constructor)
    (type)(value, converted.storage());
}

Variant Variant::call(const char* method, const Variant* argument) const {
    Variant self = *this;
    Variant result;
    GDExtensionConstVariantPtr pointer = argument ? argument->get() : nullptr;
    GDExtensionCallError error{};
    HANTEI_ENGINE(VariantCall, variant_call)
    (self.storage(), Name(method).get(), &pointer, argument ? 1 : 0, result.storage(), &error);
    if (error.error != GDEXTENSION_CALL_OK) throw std::invalid_argument("an argument is not an array");
    return result;
}

}  // namespace hantei::godot
