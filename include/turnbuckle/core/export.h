#ifndef TURNBUCKLE_CORE_EXPORT_H
#define TURNBUCKLE_CORE_EXPORT_H

/* A shared library exports what is marked TURNBUCKLE_API, less what is marked TURNBUCKLE_HIDDEN. */
#ifdef __GNUC__
#define TURNBUCKLE_API __attribute__((visibility("default")))
#define TURNBUCKLE_HIDDEN __attribute__((visibility("hidden")))
#else
#define TURNBUCKLE_API
#define TURNBUCKLE_HIDDEN
#endif

#endif
