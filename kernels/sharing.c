/* Proofs that memory passes between GPUs and between processes. */
#include "kernels/trial.h"

/* A mebibyte: many pages, since an IOMMU goes wrong page by page. */
enum {
    WORDS = 256 << 10
};

xlr_error *prove_peer_copy(xlr_device *from, xlr_device *to, uint64_t seed, struct tally *tally)
{
    struct trial trial = {.device = to, .random = seed};
    uint32_t words[WORDS];
    trial_fill_words(&trial, words, WORDS);
    struct expectation expected = {ELEMENT_U32, words, WORDS, 0};
    xlr_buffer *source = trial_upload_to(&trial, from, words, sizeof words);
    xlr_buffer *target = trial_output(&trial, &expected);
    TRIAL_DO(&trial, xlr_buffer_copy(target, 0, source, 0, sizeof words));
    trial_compare(&trial, target, &expected);
    return trial_finish(&trial, tally);
}

xlr_error *offer_pattern(xlr_device *device, uint64_t seed, xlr_buffer **buffer)
{
    struct trial trial = {.device = device, .random = seed};
    uint32_t words[WORDS];
    trial_fill_words(&trial, words, WORDS);
    *buffer = trial_upload(&trial, words, sizeof words);
    return trial.error;
}

xlr_error *verify_pattern(xlr_device *device, xlr_buffer *buffer, uint64_t seed, struct tally *tally)
{
    struct trial trial = {.device = device, .random = seed};
    uint32_t words[WORDS];
    trial_fill_words(&trial, words, WORDS);
    trial_compare(&trial, buffer, &(struct expectation){ELEMENT_U32, words, WORDS, 0});
    return trial_finish(&trial, tally);
}
