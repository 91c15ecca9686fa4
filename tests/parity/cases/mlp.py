"""Multi-layer perceptrons. Without a hidden layer the loss is convex, so those cases are tight."""

from typing import Any

from case import Case


def case(
    name: str,
    table: str,
    model: dict[str, Any],
    space: dict[str, list[Any]],
    score_tolerance: float,
    tolerance: float | None = None,
    weighted: bool = False,
) -> Case:
    kind = "MLPRegressor" if "regression" in table else "MLPClassifier"
    return Case(
        name,
        table,
        [{"type": "StandardScaler"}, {"type": kind, "name": "mlp", "random_state": 0} | model],
        {f"mlp__{key}": values for key, values in space.items()},
        "r2" if "regression" in table else "neg_log_loss",
        weighted,
        tolerance,
        score_tolerance,
    )


CONVEX = {"hidden_layer_sizes": [], "solver": "lbfgs", "tol": 1e-7, "alpha": 1.0}
ALPHAS = {"alpha": [1.0, 30.0]}
QUICK = {"hidden_layer_sizes": [32, 20], "learning_rate_init": 0.01, "alpha": 0.3, "max_iter": 60}

STEADY = QUICK | {"learning_rate_init": 0.003, "batch_size": 101}

CASES = [
    case("convex_binary", "binary", CONVEX, ALPHAS, 2e-3, 2e-3, weighted=True),
    case("convex_multiclass", "multiclass", CONVEX, ALPHAS, 2e-3, 2e-3),
    case("convex_squares", "regression", CONVEX, ALPHAS, 2e-3, 2e-3, weighted=True),
    case("adam", "large_binary", STEADY, {"max_iter": [30, 60]}, 0.04, weighted=True),
    case("activations", "large_binary", QUICK, {"activation": ["identity", "tanh"]}, 0.04),
    case("logistic", "large_binary", QUICK | {"activation": "logistic", "alpha": 0.01}, {}, 0.06),
    case(
        "sgd",
        "large_regression",
        QUICK | {"solver": "sgd", "learning_rate_init": 0.003, "batch_size": 32},
        {"learning_rate": ["constant", "adaptive"], "nesterovs_momentum": [True, False]},
        0.03,
    ),
    case(
        "early_stopping",
        "large_regression",
        QUICK | {"early_stopping": True, "batch_size": 32},
        {"max_iter": [30, 200]},
        0.03,
    ),
    case("lbfgs", "large_regression", QUICK | {"solver": "lbfgs", "alpha": 30.0}, {}, 0.03),
]
