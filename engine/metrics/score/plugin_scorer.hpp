// A plugin's scorer.
#pragma once

#include <foldwise/ext/scorer.h>

#include "engine/metrics/score/scorer.hpp"

namespace foldwise {

ScorerPtr make_plugin_scorer(Scorer::Traits traits, const fw_component& component,
                             const fw_scorer& scorer);

}  // namespace foldwise
