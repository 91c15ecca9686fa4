// The preprocessing plugin: scalers, encoders, the imputer and feature construction.
#include "preprocessing/date_parts.hpp"
#include "preprocessing/kbins_discretizer.hpp"
#include "preprocessing/normalizer.hpp"
#include "preprocessing/one_hot_encoder.hpp"
#include "preprocessing/ordinal_encoder.hpp"
#include "preprocessing/passthrough.hpp"
#include "preprocessing/polynomial_features.hpp"
#include "preprocessing/quantile_transformer.hpp"
#include "preprocessing/rare_category_grouper.hpp"
#include "preprocessing/scalers.hpp"
#include "preprocessing/simple_imputer.hpp"
#include "preprocessing/target_encoder.hpp"

using namespace foldwise::preprocessing;

FOLDWISE_PLUGIN("preprocessing", FOLDWISE_VERSION, Passthrough, StandardScaler, MinMaxScaler,
                MaxAbsScaler, RobustScaler, Normalizer, QuantileTransformer, OneHotEncoder,
                OrdinalEncoder, TargetEncoder, SimpleImputer, PolynomialFeatures, KBinsDiscretizer,
                DateParts, RareCategoryGrouper)
