/* Optional for an estimator: scoring many candidates on one fold with shared work.
 *
 * The roles in the manifest decide what is shared. Candidates that agree in every "prepare"
 * parameter share one prepared input. Of those, candidates that differ only in "prefix", "path"
 * and "readout" parameters form a chain, which one call fits and scores.
 */
#ifndef FOLDWISE_EXT_CHAIN_H
#define FOLDWISE_EXT_CHAIN_H

#include <foldwise/ext/estimator.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FW_EXT_CHAIN "foldwise.chain/1"

/* The rows to fit on and the rows to predict, which come without labels and must not inform the
 * fit. To score the training rows, the host lists train->x itself. The fold outlives whatever is
 * prepared from it. */
typedef struct fw_fold {
  size_t size;
  const fw_dataset* train;
  size_t scored_count;
  const fw_matrix* const* scored;
} fw_fold;

/* A chain's members, in no particular order, and where their results go. Different members may be
 * served from different threads at once. */
typedef struct fw_members {
  size_t size;
  void* host;
  size_t count;
  const fw_value* const* params;
  /* The member's buffers for fold->scored[set], valid until it is finished; NULL without memory. */
  const fw_predictions* (*predictions)(const struct fw_members* members, size_t member, size_t set);
  /* As fw_context.warn, for one member that is not yet finished. */
  void (*warn)(const struct fw_members* members, size_t member, const char* code,
               const char* message);
  /* Ends a member: scored from its buffers if `error` is NULL, else failed for that reason. */
  void (*finish)(const struct fw_members* members, size_t member, const char* error);
} fw_members;

typedef struct fw_chain {
  size_t size;
  /* May be NULL. Reads only the "prepare" parameters, and not the seed. Chains on many threads then
   * read the prepared input at once. `bytes` receives the memory that it holds. */
  fw_status (*prepare)(const fw_component* component, const fw_context* context,
                       const fw_value* params, const fw_fold* fold, void** prepared, size_t* bytes);
  void (*release)(void* prepared);
  /* If the call fails, so do the members that it has not finished. */
  fw_status (*fit)(const fw_component* component, const fw_context* context, const fw_fold* fold,
                   const void* prepared, const fw_members* members);
  /* May be NULL. The bytes that a chain with this member needs whatever its allowance, apart from
   * the fold and the prepared input. The host starts no more chains than fit in memory. */
  size_t (*footprint)(const fw_component* component, const fw_value* params, const fw_fold* fold);
} fw_chain;

#ifdef __cplusplus
}
#endif
#endif
