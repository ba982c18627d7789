// The functions of Godot's GDExtension interface that the add-on calls.
#pragma once

#include <gdextension_interface.h>

namespace hantei::godot {

inline GDExtensionInterfaceGetProcAddress get_proc_address = nullptr;

/// Calls an interface function, which is looked up once. Each has its own type in the header.
#define HANTEI_ENGINE(Type, name)                                                    \
    ([] {                                                                            \
        static const auto function = reinterpret_cast<GDExtensionInterface##Type>(   \
            reinterpret_cast<void (*)()>(::hantei::godot::get_proc_address(#name))); \
        return function;                                                             \
    }())

/// A Godot StringName.
class Name {
public:
    explicit Name(const char* text) {
        HANTEI_ENGINE(StringNameNewWithLatin1Chars, string_name_new_with_latin1_chars)(get(), text, 0);
    }
    Name(const Name&) = delete;
    Name& operator=(const Name&) = delete;
    ~Name() {
        HANTEI_ENGINE(VariantGetPtrDestructor, variant_get_ptr_destructor)
        (GDEXTENSION_VARIANT_TYPE_STRING_NAME)(get());
    }

    void* get() { return static_cast<void*>(&opaque_); }

private:
    void* opaque_ = nullptr;
};

}  // namespace hantei::godot
