#pragma once

#include <type_traits>
#include <utility>

namespace hantei {

template <typename Signature>
class FunctionRef;

/// A callback parameter that never allocates. It refers to the callable, so it must not outlive the call.
template <typename Return, typename... Args>
class FunctionRef<Return(Args...)> {
public:
    template <typename F, typename = std::enable_if_t<!std::is_same_v<std::decay_t<F>, FunctionRef> &&
                                                      std::is_invocable_r_v<Return, F&, Args...>>>
    FunctionRef(F&& callable)
        : callable_(const_cast<void*>(static_cast<const void*>(&callable))),
          call_([](void* target, Args... args) -> Return {
              return (*static_cast<std::remove_reference_t<F>*>(target))(std::forward<Args>(args)...);
          }) {}

    Return operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

private:
    void* callable_;
    Return (*call_)(void*, Args...);
};

}  // namespace hantei
