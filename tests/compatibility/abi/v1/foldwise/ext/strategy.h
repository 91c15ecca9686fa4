/* A search strategy: it proposes points of a space and is told how they scored.
 *
 * A point has one coordinate in [0, 1] per dimension. The host maps coordinates to values so that a
 * uniform coordinate follows the user's distribution, and order is kept. A strategy therefore knows
 * nothing of scales, steps or types. The coordinate of an inactive dimension is ignored in a
 * proposal and NaN in an observation.
 *
 * A strategy is used by one thread at a time. It saves no state: to resume a search, the host
 * repeats the same calls and expects the same proposals.
 */
#ifndef FOLDWISE_EXT_STRATEGY_H
#define FOLDWISE_EXT_STRATEGY_H

#include <foldwise/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FW_EXT_STRATEGY "foldwise.strategy/1"

typedef struct fw_dimension {
  size_t size;
  fw_string name;
  uint64_t levels; /* how many values it has; 0 if continuous */
  int32_t ordered; /* 0 if its values are mere alternatives */
  int32_t shared;  /* nonzero if values below a proposed one are scored nearly free */
  /* An earlier dimension, or -1. This one is active only where the parent is active and at a level
   * whose entry in enabled_by is nonzero. */
  int32_t parent;
  const uint8_t* enabled_by;
} fw_dimension;

/* Valid, and safe to use from any thread, for the strategy's whole life. */
typedef struct fw_space {
  size_t size;
  const void* host;
  size_t count;
  const fw_dimension* const* dimensions; /* in grid order: the last varies fastest */
  /* For a dimension with levels, which count in the order that the user listed them: the level at
   * a coordinate; and the interval of coordinates that give a level. */
  uint64_t (*level_at)(const struct fw_space* space, size_t dimension, double coordinate);
  void (*cell)(const struct fw_space* space, size_t dimension, uint64_t level, double* low,
               double* high);
} fw_space;

typedef struct fw_search_info {
  size_t size;
  const fw_space* space;
  uint64_t trials;     /* the budget of candidates; 0 if there is none */
  uint32_t folds;      /* 1 in a study */
  double min_fraction; /* the least fraction of the rows, or other resource, worth fitting on */
} fw_search_info;

typedef struct fw_proposal {
  size_t size;
  const double* point;
  double fraction; /* of the training rows, or of the resource that the user named; in (0, 1] */
  uint32_t folds;  /* score the first so many; 0 for all */
} fw_proposal;

/* Collects one batch. A candidate is accepted again, at no cost to the budget, only once it has
 * been told and only with a greater fraction or more folds. */
typedef struct fw_batch {
  size_t size;
  void* host;
  /* How many new candidates the batch can still take. Zero leaves only promotions. */
  size_t (*room)(const struct fw_batch* batch);
  /* Nonzero if no candidate at this point has been proposed or told. */
  int32_t (*is_new)(const struct fw_batch* batch, const double* point);
  /* The candidate's number, or -1 if it is refused as a repeat or for want of room. */
  int64_t (*propose)(const struct fw_batch* batch, const fw_proposal* proposal);
  /* Nonzero if the host will hand out one candidate now and ask again for the next, as in a study.
   */
  int32_t one_at_a_time;
  /* Until the host stops the fits; infinite without a time limit. A strategy that reads it is
   * reproducible only without one. */
  double seconds_left;
} fw_batch;

enum { FW_TRIAL_COMPLETE = 0, FW_TRIAL_PRUNED = 1, FW_TRIAL_FAILED = 2 };

enum {
  FW_ORIGIN_PROPOSED = 0,
  FW_ORIGIN_GIVEN = 1,  /* a first guess: the user's, or the pipeline as written */
  FW_ORIGIN_SIBLING = 2 /* scored nearly free beside another candidate */
};

typedef struct fw_observation {
  size_t size;
  int64_t candidate;
  const double* point; /* discrete coordinates are at the centres of their cells */
  int32_t state;       /* PRUNED if the host stopped it before the folds that were asked for */
  int32_t origin;
  double fraction;
  /* Higher is better; NaN if it failed. For a pruned candidate, an estimate of the full score. */
  double score;
  size_t fold_count;
  const double* fold_scores;
  double work; /* see fw_context.add_work */
} fw_observation;

typedef struct fw_strategy {
  size_t size;
  fw_status (*create)(const fw_component* component, const fw_context* context,
                      const fw_value* params, const fw_search_info* info, void** strategy);
  /* Proposes a batch. In a search, every earlier proposal has been told; in a study some may not
   * have been. Proposing nothing when all has been told ends the search. */
  fw_status (*ask)(void* strategy, const fw_context* context, const fw_batch* batch);
  /* In a search, observations come in the order proposed. */
  fw_status (*tell)(void* strategy, const fw_context* context, const fw_observation* observation);
  void (*release)(void* strategy);
} fw_strategy;

#ifdef __cplusplus
}
#endif
#endif
