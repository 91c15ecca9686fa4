// The linear models as a plugin.
#include "linear/classifiers.hpp"
#include "linear/regressors.hpp"

using namespace foldwise::linear;

FOLDWISE_PLUGIN("linear", FOLDWISE_VERSION, Estimator<LinearRegression>, Estimator<Ridge>,
                Estimator<RidgeClassifier>, Estimator<Lasso>, Estimator<ElasticNet>,
                Estimator<LogisticRegression>, Estimator<LinearSvc>)
