"""The rows that are one fit, prediction, score, explanation or file."""

from .fits import Fit
from .job import Json, Kind, Row
from .models import Explain, Predict, PredictOne, Score, Store
from .reading import Read
from .specs import prepared, step, text
from .tables import Table

MILLION = 1_000_000
CONVERGED, DRAWN = 0.003, 0.02
# One tree, or a few on few rows, differs by more from seed to seed.
ERRATIC = 0.05


def _title(component: Json) -> str:
    """A lone branch stands for its ColumnTransformer."""
    branches = component.get("transformers", [])
    return str((branches[0] if len(branches) == 1 else component)["type"])


def fit(table: Table, estimator: Json, tolerance: float | None) -> Row:
    return Row(f"fit {estimator['type']}; {table}", Kind.SINGLE, Fit(table, [estimator]), tolerance)


def transform(table: Table, transformer: Json, tolerance: float | None = None) -> Row:
    dummy = step("DummyClassifier" if table.classes else "DummyRegressor")
    # A strong penalty makes the probe's answer depend on the scale of the columns.
    probe = step("MultinomialNB") if table.classes else step("Ridge", alpha=300.0, tol=1e-8)
    if table.content == "dates":
        probe = step("DecisionTreeRegressor", max_depth=3)
    job = Fit(table, [transformer, dummy], probe)
    return Row(f"transform {_title(transformer)}; {table}", Kind.SINGLE, job, tolerance)


def predict(table: Table, steps: list[Json], rows: int, tolerance: float | None) -> Row:
    name = f"predict {rows:,} rows, {' + '.join(map(_title, steps))}; {table}"
    return Row(name, Kind.SINGLE, Predict(table, steps, rows), tolerance)


def predict_one(table: Table, steps: list[Json], tolerance: float | None) -> Row:
    name = f"predict one row, {' + '.join(map(_title, steps))}; {table}"
    return Row(name, Kind.SINGLE, PredictOne(table, steps), tolerance)


def score(title: str, classes: int, rows: int, *scorers: str) -> Row:
    table = Table(5_000, 5, classes)
    job = Score(table, [step("GaussianNB" if classes else "Ridge")], rows, scorers or (title,))
    return Row(f"score {title}; {table.new(rows)}", Kind.SINGLE, job)


def store(table: Table, steps: list[Json], tolerance: float | None) -> list[Row]:
    what = f"{' + '.join(map(_title, steps))}; {table}"
    return [
        Row(f"{verb} {what}", Kind.SINGLE, Store(table, steps, loading=verb == "load"), tolerance)
        for verb in ("save", "load")
    ]


def explain(table: Table, estimator: Json, rows: int) -> Row:
    name = f"explain {rows:,} rows, {estimator['type']}; {table}"
    return Row(name, Kind.SINGLE, Explain(table, [estimator], rows), DRAWN)


def read(table: Table) -> Row:
    return Row(f"read CSV; {table}", Kind.SINGLE, Read(table))


LONG, LONG_CLASSES = Table(MILLION, 5, 0), Table(MILLION, 5)
WIDE, WIDE_CLASSES = Table(500, 5_000, 0), Table(500, 5_000)
MEDIUM = Table(100_000, 20, 0)
GAPS = Table(100_000, 20, 0, "gaps")
CATEGORIES = Table(100_000, 8, 0, "categories")
MIXED = Table(100_000, 12, 0, "mixed")
TEXTS = Table(20_000, 20_000, 2, "text")
COUNTS = Table(50_000, 50_000, 2, "counts")
SMALL = Table(5_000, 20)

LOGISTIC = step("LogisticRegression", max_iter=1000)
FOREST = step("RandomForestClassifier", n_estimators=30)
BOOSTING = step("HistGradientBoostingClassifier")
BAG_OF_WORDS = [text("TfidfVectorizer"), step("MultinomialNB")]
AVERAGED = [
    f"{name}{average}"
    for name in ("precision", "recall", "f1", "jaccard")
    for average in ("_micro", "_macro", "_weighted")
]

# fmt: off
ESTIMATORS = [
    fit(LONG_CLASSES, step("DummyClassifier"), None),
    fit(LONG, step("DummyRegressor"), None),
    fit(LONG, step("LinearRegression"), None),
    fit(Table(10_000, 500, 0), step("LinearRegression"), None),
    fit(Table(200_000, 50, 0), step("LinearRegression"), None),
    fit(WIDE, step("Ridge", alpha=100.0), None),
        fit(Table(50_000, 50, 50), step("RidgeClassifier"), CONVERGED),
    fit(COUNTS, step("RidgeClassifier", alpha=10.0), CONVERGED),

    fit(WIDE, step("Lasso", alpha=0.03), CONVERGED),
    fit(MEDIUM, step("ElasticNet", alpha=0.01), CONVERGED),
    fit(Table(200, 5), LOGISTIC, CONVERGED),
    fit(LONG_CLASSES, LOGISTIC, CONVERGED),
    fit(WIDE_CLASSES, LOGISTIC, 0.01),
        fit(Table(2_000, 5_000), LOGISTIC, 0.01),
    fit(Table(10_000, 50, 50), LOGISTIC, CONVERGED),

    fit(COUNTS, LOGISTIC, CONVERGED),
    fit(Table(10_000, 20_000, 2, "counts"),
        step("LogisticRegression", l1_ratio=1, solver="liblinear", random_state=0), 0.01),
    fit(Table(100_000, 20), step("LinearSVC"), CONVERGED),
    fit(COUNTS, step("LinearSVC", C=0.1), CONVERGED),
    fit(Table(8_000, 20), step("SVC"), CONVERGED),
    fit(Table(4_000, 30, 50), step("SVC"), CONVERGED),
    fit(Table(5_000, 10, 0), step("SVR"), CONVERGED),
    fit(Table(2_000, 20), step("AdaptiveKernelClassifier"), DRAWN),
    fit(Table(2_000, 10, 0), step("AdaptiveKernelRegressor"), DRAWN),
    fit(Table(100_000, 20), step("CalibratedClassifierCV", estimator=step("GaussianNB")),
        CONVERGED),
    fit(LONG_CLASSES, step("GaussianNB"), CONVERGED),
    fit(Table(50_000, 50_000, 50, "counts"), step("MultinomialNB"), CONVERGED),
        fit(Table(1_000, 5_000, 50), step("GaussianNB"), CONVERGED),
    fit(Table(100_000, 5), step("KNeighborsClassifier"), CONVERGED),
    fit(Table(10_000, 500), step("KNeighborsClassifier"), CONVERGED),

    fit(COUNTS, step("KNeighborsClassifier"), DRAWN),
    fit(Table(30_000, 20), step("DecisionTreeClassifier"), DRAWN),
    fit(WIDE, step("DecisionTreeRegressor", max_depth=3), DRAWN),
    fit(Table(20_000, 20), FOREST, DRAWN),
    fit(Table(3_000, 20_000, 2, "counts"), FOREST, ERRATIC),
    fit(Table(10_000, 20, 0), step("RandomForestRegressor", n_estimators=16), DRAWN),
    fit(Table(10_000, 30, 50), step("ExtraTreesClassifier", n_estimators=20), DRAWN),
    fit(Table(200, 5, 0), step("ExtraTreesRegressor"), DRAWN),
    fit(LONG_CLASSES, BOOSTING | {"max_iter": 30}, 0.01),
    fit(Table(5_000, 20, 50), BOOSTING | {"max_iter": 5}, DRAWN),
    fit(Table(5_000, 20_000, 2, "counts"), BOOSTING | {"max_iter": 30}, DRAWN),
    fit(WIDE, step("HistGradientBoostingRegressor", max_iter=5), DRAWN),
    fit(Table(10_000, 30, 50), step("MLPClassifier", max_iter=10), DRAWN),
    fit(Table(20_000, 20, 0), step("MLPRegressor", max_iter=10, learning_rate_init=0.01), DRAWN),
]

TRANSFORMERS = [
    transform(LONG, step("StandardScaler")),
    transform(WIDE, step("StandardScaler")),
    transform(MEDIUM, step("MinMaxScaler")),
    transform(MEDIUM, step("MaxAbsScaler")),
    transform(MEDIUM, step("RobustScaler")),
        transform(COUNTS, step("MaxAbsScaler")),
    transform(MEDIUM, step("Normalizer")),
    transform(COUNTS, step("Normalizer")),

    transform(MEDIUM, step("QuantileTransformer")),
    transform(MEDIUM, step("KBinsDiscretizer")),
    transform(MEDIUM, step("PolynomialFeatures")),
    transform(MEDIUM, step("FeatureUnion", transformer_list=[step("MaxAbsScaler"),
                                                             step("passthrough")])),
    transform(Table(100_000, 8, 0), step("PairwiseFeatures"), CONVERGED),
    transform(GAPS, step("SimpleImputer", strategy="median")),
    transform(CATEGORIES, step("OneHotEncoder", handle_unknown="ignore")),
    transform(CATEGORIES, step("OrdinalEncoder", handle_unknown="use_encoded_value",
                               unknown_value=-1)),
    transform(CATEGORIES, step("TargetEncoder"), CONVERGED),
    transform(MIXED, prepared(12)),
    transform(Table(200_000, 4, 0, "dates"), step("DateParts"), CONVERGED),
    transform(WIDE, step("VarianceThreshold", threshold=0.95)),
    transform(WIDE, step("SelectKBest", k=50, score_func="f_regression")),
    transform(Table(20_000, 200, 0), step("PCA", n_components=8)),
    transform(WIDE, step("PCA", n_components=8, random_state=0), CONVERGED),
        transform(Table(8_000, 784, 0), step("PCA")),
    transform(Table(2_000, 3_000, 0), step("PCA", n_components=40, random_state=0), CONVERGED),
    transform(TEXTS, text("CountVectorizer")),

    transform(TEXTS, text("TfidfVectorizer", ngram_range=[1, 2])),
    transform(COUNTS, step("TfidfTransformer")),
    Row(f"transform TruncatedSVD; {COUNTS}", Kind.SINGLE,
        Fit(COUNTS, [step("TruncatedSVD", n_components=30), step("DummyClassifier")],
            step("RidgeClassifier")), DRAWN),
]

PREDICTIONS = [
    predict(Table(5_000, 5), [step("StandardScaler"), LOGISTIC], MILLION, CONVERGED),
        predict(WIDE, [step("Ridge", alpha=100.0)], 500, None),
    predict(Table(5_000, 50, 0), [step("Ridge")], 200_000, None),
    predict(Table(5_000, 50, 50), [LOGISTIC], 100_000, CONVERGED),

    predict(Table(5_000, 12, 0, "mixed"), [prepared(12), step("Ridge")], 100_000, CONVERGED),
    predict(Table(5_000, 20_000, 2, "text"), BAG_OF_WORDS, 20_000, CONVERGED),
    predict(Table(3_000, 20), [step("SVC")], 10_000, CONVERGED),
    predict(Table(20_000, 100), [step("KNeighborsClassifier")], 3_000, CONVERGED),
    predict(Table(100_000, 5, 0), [step("KNeighborsRegressor")], 20_000, CONVERGED),
    predict(SMALL, [FOREST], 100_000, DRAWN),
    predict(SMALL, [BOOSTING], 100_000, DRAWN),
    predict(SMALL, [step("MLPClassifier", max_iter=10)], 100_000, DRAWN),
    predict(WIDE_CLASSES, [BOOSTING | {"max_iter": 5}], 2_000, ERRATIC),
    predict(WIDE_CLASSES, [step("MLPClassifier", max_iter=3)], 2_000, 0.1),
    predict_one(SMALL, [step("StandardScaler"), LOGISTIC], CONVERGED),
    predict_one(Table(3_000, 20), [step("SVC")], CONVERGED),
    predict_one(SMALL, [step("KNeighborsClassifier")], CONVERGED),
    predict_one(SMALL, [FOREST], ERRATIC),
    predict_one(SMALL, [BOOSTING], ERRATIC),
]

SCORERS = [
    score("accuracy", 2, MILLION),
    score("precision, recall, f1, jaccard", 2, 200_000, "precision", "recall", "f1", "jaccard"),
    score("their 12 averages", 50, 50_000, *AVERAGED),
    score("balanced_accuracy, matthews_corrcoef", 50, 50_000,
          "balanced_accuracy", "matthews_corrcoef"),
    score("neg_log_loss, neg_brier_score", 2, 200_000, "neg_log_loss", "neg_brier_score"),
    score("roc_auc", 2, MILLION),
    score("average_precision", 2, MILLION),
    score("roc_auc_ovr, also weighted", 10, 50_000, "roc_auc_ovr", "roc_auc_ovr_weighted"),
    score("roc_auc_ovo, also weighted", 10, 50_000, "roc_auc_ovo", "roc_auc_ovo_weighted"),
    score("r2, explained_variance", 0, MILLION, "r2", "explained_variance"),
    score("the 4 mean errors", 0, MILLION, "neg_mean_squared_error", "neg_root_mean_squared_error",
          "neg_mean_absolute_error", "neg_mean_absolute_percentage_error"),
    score("the 2 logarithmic errors", 0, MILLION,
          "neg_mean_squared_log_error", "neg_root_mean_squared_log_error"),
    score("neg_median_absolute_error", 0, MILLION),
    explain(SMALL, FOREST, 2_000),
    explain(Table(5_000, 100, 0), step("Ridge"), 2_000),
]

FILES = [
    read(LONG), read(WIDE), read(MIXED), read(TEXTS), read(Table(200_000, 4, 0, "dates")),
        *store(Table(10_000, 20), [FOREST], DRAWN),
    *store(Table(500, 5_000, 50), [step("RidgeClassifier")], CONVERGED),

    *store(Table(20_000, 50), [step("KNeighborsClassifier")], CONVERGED),
    *store(Table(5_000, 20_000, 2, "text"), BAG_OF_WORDS, CONVERGED),
]
# fmt: on

ROWS = ESTIMATORS + TRANSFORMERS + PREDICTIONS + SCORERS + FILES
