// Units and their results as bytes, for the journal and for other processes. All that is declared
// here is part of the journal's format, which docs/formats.md describes.
#pragma once

#include "engine/execution/unit.hpp"

namespace foldwise {

// Which of an estimator's outputs a result holds for its fold's `oof_indices`. A record with other
// outputs is fitted again, so a change here invalidates every journal that it applies to.
Outputs get_retained_outputs(const Problem& problem, Outputs offered);

// Decoding throws FW_BAD_ARGUMENT if the bytes do not match the problem.
std::string encode_unit(const Unit& unit);
Unit decode_unit(std::string_view bytes, const Problem& problem);
std::string encode_result(const UnitResult& result);
UnitResult decode_result(std::string_view bytes, const Unit& unit, const Problem& problem);

// Throws if a decoded `evaluation` is inconsistent with `candidate_pipeline` and `fold_config`.
void check_evaluation(Evaluation& evaluation, const CandidatePipeline& candidate_pipeline,
                      FoldConfig fold_config, const Problem& problem);

}  // namespace foldwise
