/* How alike a text is to each of many others. A text counts as the set of its terms, which are its words and
 * its pairs of neighbouring words. A term weighs more the fewer texts have it. (This is the cosine of TF-IDF
 * vectors.) Case, digits and punctuation do not count. */
#ifndef DOCTOR_FORMATS_LIKENESS_H
#define DOCTOR_FORMATS_LIKENESS_H

#include "doctor/base/text.h"

struct likeness;
struct likeness *likeness_new(struct texts known);

/* For each known text, a number from 0, for nothing in common, to 1. */
const double *likeness_to(struct likeness *likeness, const char *text);

#endif
