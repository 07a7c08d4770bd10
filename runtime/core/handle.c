/* Objects are never given back to malloc, so a released handle can still be read. They are used again, the
 * oldest first, once enough others have been released after them. */
#include "core/handle.h"

#include <pthread.h>
#include <string.h>

enum {
    QUARANTINED = 1024
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct released {
    struct xlri_handle *oldest, *newest;
    size_t count;
} released[XLRI_END_OF_TAGS - XLRI_REGISTRY];

xlr_error *xlri_bad_handle(const char *function, const char *name, const void *object)
{
    return xlri_fail(XLR_INVALID_ARGUMENT, 0, "%s: `%s` %s", function, name,
                     object ? "has been released, or is a handle of another kind" : "is NULL");
}

void *xlri_handle_new(enum xlri_tag kind, size_t bytes, void *parent)
{
    struct released *list = &released[kind - XLRI_REGISTRY];
    struct xlri_handle *handle = NULL;
    pthread_mutex_lock(&lock);
    if (list->count > QUARANTINED) {
        handle = list->oldest;
        list->oldest = handle->parent;
        list->count--;
    }
    pthread_mutex_unlock(&lock);
    handle = handle ? handle : malloc(bytes);
    if (!handle)
        return NULL;
    memset(handle, 0, bytes);
    handle->kind = kind;
    handle->parent = parent;
    atomic_store(&handle->holders, 1);
    atomic_store(&handle->tag, kind);
    if (parent)
        xlri_handle_hold(parent);
    return handle;
}

xlr_error *xlri_handle_deliver(void *object, xlr_error *error, void (*finish)(void *object), void *handle)
{
    struct xlri_handle *made = object;
    if (error) {
        xlri_handle_release(made, made->kind);
        return error;
    }
    made->finish = finish;
    memcpy(handle, (const void *)&object, sizeof object);
    return NULL;
}

void xlri_handle_hold(void *object)
{
    atomic_fetch_add(&((struct xlri_handle *)object)->holders, 1);
}

void xlri_handle_let_go(void *object)
{
    for (struct xlri_handle *handle = object; handle && atomic_fetch_sub(&handle->holders, 1) == 1;) {
        struct released *list = &released[handle->kind - XLRI_REGISTRY];
        struct xlri_handle *parent = handle->parent;
        if (handle->finish)
            handle->finish(handle);
        pthread_mutex_lock(&lock);
        handle->parent = NULL;
        *(list->count++ ? &list->newest->parent : &list->oldest) = handle;
        list->newest = handle;
        pthread_mutex_unlock(&lock);
        handle = parent;
    }
}

void xlri_handle_release(void *object, enum xlri_tag kind)
{
    uint32_t live = kind;
    if (object && atomic_compare_exchange_strong(&((struct xlri_handle *)object)->tag, &live, 0))
        xlri_handle_let_go(object);
}
