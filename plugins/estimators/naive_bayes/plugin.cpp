// The naive Bayes classifiers as a plugin.
#include "naive_bayes/classifier.hpp"
#include "naive_bayes/gaussian.hpp"
#include "naive_bayes/multinomial.hpp"

using namespace foldwise::naive_bayes;

FOLDWISE_PLUGIN("naive_bayes", FOLDWISE_VERSION, Classifier<Gaussian>, Classifier<Multinomial>)
