// The library's entry point, which registers HanteiNative with Godot.
#include <stdexcept>

#include "bindings/godot/native/methods.hpp"

namespace hantei::godot {
namespace {

constexpr const char* class_name = "HanteiNative";
GDExtensionClassLibraryPtr library = nullptr;

GDExtensionObjectPtr create_instance(void* /*unused*/, GDExtensionBool /*unused*/) {
    GDExtensionObjectPtr object =
        HANTEI_ENGINE(ClassdbConstructObject2, classdb_construct_object2)(Name("RefCounted").get());
    HANTEI_ENGINE(ObjectSetInstance, object_set_instance)(object, Name(class_name).get(), new Peer);
    return object;
}

void free_instance(void* /*unused*/, GDExtensionClassInstancePtr instance) {
    delete static_cast<Peer*>(instance);
}

void call(void* user, GDExtensionClassInstancePtr instance, const GDExtensionConstVariantPtr* given,
          GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError* error) {
    const Method& method = *static_cast<const Method*>(user);
    error->error = GDEXTENSION_CALL_OK;
    try {
        if (std::cmp_not_equal(count, method.argument_count))
            throw std::invalid_argument("wrong number of arguments");
        std::vector<Variant> arguments;
        arguments.reserve(count);
        for (GDExtensionInt i = 0; i < count; ++i)
            arguments.push_back(Variant::copy_of(given[i]));
        HANTEI_ENGINE(VariantNewCopy, variant_new_copy)
        (result, method.run(*static_cast<Peer*>(instance), arguments).get());
    } catch (const std::exception& failure) {
        HANTEI_ENGINE(PrintError, print_error)(failure.what(), method.name, class_name, 0, 0);
    }
}

void register_method(const Method& method) {
    Name name(method.name);
    Name unnamed("");
    // All zero bits are an empty String.
    uint64_t no_hint = 0;
    constexpr uint32_t nil_is_variant = 1U << 17;  // PROPERTY_USAGE_NIL_IS_VARIANT
    GDExtensionPropertyInfo result{
        GDEXTENSION_VARIANT_TYPE_NIL, unnamed.get(), unnamed.get(), 0, &no_hint, nil_is_variant};
    GDExtensionClassMethodInfo info{};
    info.name = name.get();
    info.method_userdata = const_cast<Method*>(&method);
    info.call_func = call;
    // Godot calls a variadic method only through Variants, so it needs no ptrcall.
    info.method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG;
    info.has_return_value = 1;
    info.return_value_info = &result;
    HANTEI_ENGINE(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)
    (library, Name(class_name).get(), &info);
}

void initialize(void* /*unused*/, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    GDExtensionClassCreationInfo5 info{};
    info.is_exposed = 1;
    info.create_instance_func = create_instance;
    info.free_instance_func = free_instance;
    HANTEI_ENGINE(ClassdbRegisterExtensionClass5, classdb_register_extension_class5)
    (library, Name(class_name).get(), Name("RefCounted").get(), &info);
    for (const auto& methods : {match_methods(), combat_methods(), scene_methods()}) {
        for (const Method& method : methods)
            register_method(method);
    }
}

void deinitialize(void* /*unused*/, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    HANTEI_ENGINE(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)
    (library, Name(class_name).get());
}

}  // namespace
}  // namespace hantei::godot

#ifdef _WIN32
#define HANTEI_GODOT_EXPORT __declspec(dllexport)
#else
#define HANTEI_GODOT_EXPORT __attribute__((visibility("default")))
#endif

extern "C" HANTEI_GODOT_EXPORT GDExtensionBool
hantei_godot_init(GDExtensionInterfaceGetProcAddress get_proc_address, GDExtensionClassLibraryPtr library,
                  GDExtensionInitialization* initialization) {
    hantei::godot::get_proc_address = get_proc_address;
    hantei::godot::library = library;
    *initialization = {GDEXTENSION_INITIALIZATION_SCENE, nullptr, hantei::godot::initialize,
                       hantei::godot::deinitialize};
    return 1;
}
