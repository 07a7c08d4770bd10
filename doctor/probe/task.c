#include "doctor/probe/task.h"

const struct task *job_task(const struct job *job, const char *name)
{
    EACH (task, job->tasks)
        if (text_is(task->name, name))
            return task;
    return &job->unbegun;
}

bool task_succeeded(const struct task *task)
{
    return task->outcome == TASK_RETURNED && task->code == XLR_OK && task->tally.wrong == 0;
}

bool job_began(const struct job *job, const char *name)
{
    return job_task(job, name) != &job->unbegun;
}
