/* An arena owns allocations that end together. A function that takes an arena returns memory that
   the arena owns. One thread uses an arena at a time. Out of memory ends the program with exit
   code 3, which loses nothing: finished runs are already in the journal. */
#pragma once

#include <stddef.h>

/* Starts as {0}, and may be moved by assignment. */
typedef struct {
  struct ArenaBlock *newest;
  char *shared; /* the block that short allocations are cut from */
  size_t room, used;
} Arena;

/* Zeroed. Long arrays, and those of whole vector registers, start on a cache line. Never NULL. */
void *arena_allocate(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

/* The same, but not zeroed. */
void *arena_reserve(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *source, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Has `release(object)` called when the arena is freed: for objects that a library allocates. */
void arena_defer(Arena *arena, void (*release)(void *), void *object);

/* Frees everything, newest first, and leaves the arena empty and usable. */
void arena_free(Arena *arena);

_Noreturn void exit_out_of_memory(void);

#define NEW(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* A growing array that starts as {0}. Pushing may move its items, and must use one arena. */
#define LIST(Type)                                                                                 \
  struct {                                                                                         \
    Type *items; /* NOLINT(bugprone-macro-parentheses) */                                          \
    size_t count, capacity;                                                                        \
  }
#define LIST_PUSH(arena, list, ...)                                                                \
  ((list).items =                                                                                  \
       arena_make_room(arena, (list).items, (list).count, &(list).capacity, sizeof *(list).items), \
   (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

void *arena_make_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

/* The bytes that `ulimit -v` allows, or INFINITY. */
double arena_address_cap(void);

/* Spares the calling thread most of its first page faults. */
void arena_prepare_thread(void);
