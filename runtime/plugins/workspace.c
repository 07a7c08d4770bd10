#include "plugins/workspace.h"

/* Both platforms let the work that is queued on memory finish before they release it. */
void xlri_workspace_release(struct xlri_workspace *workspace)
{
    if (workspace->memory)
        workspace->platform->release(workspace->device, workspace->memory);
    workspace->memory = NULL;
    workspace->bytes = 0;
}

xlr_error *xlri_workspace_reserve(struct xlri_workspace *workspace, size_t bytes)
{
    if (bytes <= workspace->bytes)
        return NULL;
    xlri_workspace_release(workspace);
    XLR_TRY(workspace->platform->allocate(workspace->device, bytes, &workspace->memory));
    workspace->bytes = bytes;
    return NULL;
}
