/* Whose code a line of a log comes from, by the paths in it and in Python's traceback before it. */
#ifndef DOCTOR_COMMANDS_EXPLAIN_TRACEBACK_H
#define DOCTOR_COMMANDS_EXPLAIN_TRACEBACK_H

#include "doctor/knowledge/matcher.h"

/* The folder of the Python package that the line, or else the traceback before it, names last; or NULL. */
const char *package_at(const struct log_match *match);
/* The file in which the traceback before the line ends, with '/' between its folders; or NULL. */
const char *last_file_before(const struct log_match *match);
/* The same for the file that called into that one. */
const char *calling_file_before(const struct log_match *match);
/* "numpy" for "venv/lib/python3.12/site-packages/numpy/linalg/linalg.py"; NULL outside a package. */
const char *package_in(const char *path);

#endif
