/* assert.h: may be included again, with NDEBUG changed. */
#undef assert

#ifdef NDEBUG
#define assert(condition) ((void)0)
#elif defined __MDCC_CODE_SPACE__
__attribute__((__noreturn__)) void __assert_fail(const __MDCC_CODE_SPACE__ char *, const char *,
                                                 unsigned, const char *);
#define assert(condition)                                                                          \
    ((condition) ? (void)0                                                                         \
                 : __assert_fail(__extension__(const __MDCC_CODE_SPACE__ char[]){#condition},      \
                                 __FILE__, __LINE__, __func__))
#else
__attribute__((__noreturn__)) void __assert_fail(const char *, const char *, unsigned,
                                                 const char *);
#define assert(condition)                                                                          \
    ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __func__))
#endif

#if __STDC_VERSION__ >= 201112L && !defined static_assert
#define static_assert _Static_assert
#endif
