/* Whether two function types are called in the same way: the compiler is asked, so this is C++. */
#ifndef TESTS_HEADERS_ALIKE_H
#define TESTS_HEADERS_ALIKE_H
#ifdef __cplusplus

#include <cstddef>
#include <type_traits>

template <class T, class = void> constexpr bool has_size = false;
template <class T> constexpr bool has_size<T, std::void_t<decltype(sizeof(T))>> = std::is_object_v<T>;

/* A handle may be a number, a pointer or a struct of one word, which all travel in one register. What our
 * pointer leads to must have their size, unless theirs is a larger struct of which we know some words. */
template <class Ours, class Theirs> constexpr bool passed_alike()
{
    using Our = std::remove_pointer_t<Ours>;
    using Their = std::remove_pointer_t<Theirs>;
    if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs> && has_size<Our> && has_size<Their>)
        return sizeof(Our) == sizeof(Their) || (std::is_integral_v<Our> && !std::is_scalar_v<Their>);
    else
        return sizeof(Ours) == sizeof(Theirs) &&
               std::is_floating_point_v<Ours> == std::is_floating_point_v<Theirs> &&
               (std::is_pointer_v<Theirs> || !std::is_pointer_v<Ours>);
}

/* An argument that is an enum of 32 bits in one library and of 64 in another is given as 64. */
template <class Ours, class Theirs> constexpr bool given_alike()
{
    return passed_alike<Ours, Theirs>() ||
           (std::is_enum_v<Theirs> && sizeof(Ours) > sizeof(Theirs) && std::is_integral_v<Ours>);
}

template <class Ours, class... Our, class Theirs, class... Their>
constexpr bool alike(Ours (*)(Our...), Theirs (*)(Their...))
{
    if constexpr (sizeof...(Our) == sizeof...(Their))
        return passed_alike<Ours, Theirs>() && (given_alike<Our, Their>() && ...);
    return false;
}

/* Some headers add overloads in C++. This picks the one that is no template and has as many parameters as
 * ours. */
template <class Ours> struct like;
template <class R, class... Our> struct like<R (*)(Our...)> {
    template <class Theirs, class... Their, std::enable_if_t<sizeof...(Our) == sizeof...(Their), int> = 0>
    static constexpr bool is(Theirs (*theirs)(Their...))
    {
        return alike(static_cast<R (*)(Our...)>(nullptr), theirs);
    }
};

#define SAME_AS(api, member, function) static_assert(like<decltype(api::member)>::is(function), #function)
#define SAME(api, function) SAME_AS(api, function, function)
#define EQUAL(ours, theirs) static_assert(static_cast<long>(ours) == static_cast<long>(theirs), #ours)

#endif
#endif
