"""A search class in scikit-learn's manner whose candidates come from the bayes strategy."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from .._library import Error, Json
from .._study import Study
from .dataset import Unsupported
from .evaluation import Evaluation
from .native import REFUSALS
from .pipelines import ROOT, PipelineTemplate
from .scores import Candidate, get_ranking_scores
from .searches import NativeSearch
from .sklearn_private import SearchLoop
from .spaces import Alternatives

_SCALES = {"uniform": False, "log-uniform": True}


@dataclass
class Range:
    """One of the spec's distributions. With `quantile`, it gives a share for that to look up."""

    distribution: Json
    quantile: Any = None

    def value(self, drawn: float) -> Any:
        if self.quantile is None:
            return drawn
        value = float(self.quantile.ppf(drawn))
        return int(value) if hasattr(self.quantile, "pmf") else value


Dimension = list[Any] | Range


def _dimension(key: str, given: Any) -> Dimension:
    if isinstance(given, Mapping):
        return Range(dict(given))
    if hasattr(given, "ppf"):
        low, high = given.support()
        family = getattr(getattr(given, "dist", None), "name", None)
        unshifted = len(getattr(given, "args", ())) <= 2 and "loc" not in getattr(given, "kwds", {})
        if family == "randint":
            return Range({"distribution": "int", "low": int(low), "high": int(high)})
        if family == "uniform" or (family in ("loguniform", "reciprocal") and unshifted):
            return _dimension(
                key, (float(low), float(high), "uniform" if family == "uniform" else "log-uniform")
            )
        return Range({"distribution": "uniform", "low": 1e-3, "high": 1 - 1e-3}, given)
    if isinstance(given, str) or not np.iterable(given):
        raise TypeError(f"search_spaces[{key!r}] is neither a list nor a distribution: {given!r}")
    values = list(given)
    bounds = isinstance(given, tuple) and all(
        isinstance(value, Real) and not isinstance(value, bool) for value in values[:2]
    )
    if not bounds or not (len(values) == 2 or (len(values) == 3 and values[2] in _SCALES)):
        return values
    whole = all(isinstance(value, Integral) for value in values[:2])
    ends = {"low": values[0], "high": values[1], "log": values[2:] == ["log-uniform"]}
    return Range({"distribution": "int" if whole else "uniform", **ends})


@dataclass
class _Alternative:
    """The part of a space that has one template, as a spec and with the mapping back."""

    template: PipelineTemplate
    structure: dict[str, Any]
    space: Json
    #: By key, the user's value for the repr of each spelled one; nothing for a range.
    values: dict[str, dict[str, Any]]

    def candidate(self, params: Json) -> Candidate | None:
        """What a trial's parameters mean, if they are of this alternative."""
        settings = {key.removeprefix(f"{ROOT}__"): v for key, v in params.items() if key != ROOT}
        try:
            found = {
                key: self.values[key][repr(value)] if self.values[key] else value
                for key, value in settings.items()
            }
        except KeyError:
            return None
        return self.structure | found


def _alternatives(space: dict[str, Dimension], evaluation: Evaluation) -> list[_Alternative]:
    """Splits a space by the values of its keys that change the template."""
    templates = evaluation.native.templates
    samples = {key: values[0] if isinstance(values, list) else 0 for key, values in space.items()}
    settings = templates.split_candidate(samples)[1].keys()
    structural = {key: values for key, values in space.items() if key not in settings}
    lists = [values for values in structural.values() if isinstance(values, list)]
    if len(lists) < len(structural):
        raise Unsupported("a composite's own parameter has a range")
    alternatives = []
    for chosen in product(*lists):
        structure = dict(zip(structural, chosen, strict=True))
        alternative = _Alternative(templates.split_candidate(structure)[0], structure, {}, {})
        for key in settings:
            step, name = alternative.template.find_step(key)
            dimension = space[key]
            if isinstance(dimension, Range):
                if dimension.quantile is not None:
                    raise Unsupported("a distribution is known only by its quantiles")
                spelled: Any = dimension.distribution
                alternative.values[key] = {}
            else:
                spelled = [step.spell(name, value) for value in dimension]
                alternative.values[key] = dict(zip(map(repr, spelled), dimension, strict=True))
            alternative.space[f"{ROOT}__{key}"] = spelled
        alternatives.append(alternative)
    return alternatives


class BayesSearchCV(SearchLoop, NativeSearch):
    """RandomizedSearchCV's arguments and attributes, with each candidate chosen from the last.

    `search_spaces` is a dict, or a list of them. Its values are lists, SciPy distributions, tuples
    `(low, high)` or `(low, high, "log-uniform")`, or a spec's distributions.
    """

    def __init__(
        self,
        estimator: Any,
        search_spaces: Any,
        *,
        n_iter: int = 50,
        scoring: Any = None,
        n_jobs: int | None = None,
        refit: Any = True,
        cv: Any = None,
        verbose: int = 0,
        pre_dispatch: int | str = "2*n_jobs",
        random_state: Any = None,
        error_score: float | str = np.nan,
        return_train_score: bool = False,
        executor: Any = None,
    ) -> None:
        self._store(locals())

    def _spaces(self) -> list[dict[str, Dimension]]:
        if not isinstance(self.search_spaces, dict | list):
            raise ValueError(f"search_spaces must be a dict or a list, not {self.search_spaces!r}")
        spaces = (
            [self.search_spaces] if isinstance(self.search_spaces, dict) else self.search_spaces
        )
        read = [{key: _dimension(key, given) for key, given in space.items()} for space in spaces]
        if not read or any(values == [] for space in read for values in space.values()):
            raise ValueError("search_spaces is empty, or has a parameter with no values")
        return read

    def _strategy(self) -> Json:
        if not isinstance(self.n_iter, Integral) or int(self.n_iter) < 1:
            raise ValueError(f"n_iter must be an integer of at least 1, not {self.n_iter!r}")
        seed = check_random_state(self.random_state).randint(2**31)
        return {"strategy": {"type": "bayes"}, "budget": {"trials": self.n_iter}, "seed": seed}

    def _search(self, evaluation: Evaluation) -> None:
        spaces, strategy = self._spaces(), self._strategy()
        try:
            return self._search_natively(spaces, strategy, evaluation)
        except Unsupported:
            pass
        except Error as error:
            if error.status not in REFUSALS:
                raise

        def score(candidate: Candidate) -> float:
            return float(
                get_ranking_scores(evaluation.add([candidate]).scores(), self.refit).mean()
            )

        self._ask_and_tell(spaces, strategy, score)

    def _submit_candidates(self, evaluate_candidates: Callable[..., dict[str, Any]]) -> None:
        def score(candidate: Candidate) -> float:
            results = evaluate_candidates([candidate])
            means = {k[10:]: v[-1] for k, v in results.items() if k.startswith("mean_test_")}
            return float(means.get(self.refit, next(iter(means.values()))))

        self._ask_and_tell(self._spaces(), self._strategy(), score)

    def _search_natively(
        self, spaces: list[dict[str, Dimension]], strategy: Json, evaluation: Evaluation
    ) -> None:
        """One search of the library's, which shares work from each batch to the next."""
        parts = [part for space in spaces for part in _alternatives(space, evaluation)]
        whole = Alternatives([part.template for part in parts])
        keys = whole.spec([(part.template, part.space) for part in parts])
        result = evaluation.native.run(whole.templates, keys | strategy)

        def candidate(params: Json) -> Candidate:
            template = whole.templates[int(params[ROOT]["name"]) if ROOT in params else 0]
            meanings = [part.candidate(params) for part in parts if part.template is template]
            # A parameter that has no effect is absent, so several alternatives may fit.
            return min((found for found in meanings if found is not None), key=len)

        evaluation.add_searched([candidate(trial["params"]) for trial in result.trials], result)

    def _ask_and_tell(
        self,
        spaces: list[dict[str, Dimension]],
        strategy: Json,
        score: Callable[[Candidate], float],
    ) -> None:
        def spell(dimension: Dimension) -> Any:
            if isinstance(dimension, Range):
                return dimension.distribution
            if all(type(v) in (int, float) and math.isfinite(v) for v in dimension):
                return dimension
            return [str(index) for index in range(len(dimension))]

        def read(dimension: Dimension, drawn: Any) -> Any:
            if isinstance(dimension, Range):
                return dimension.value(drawn)
            return dimension[int(drawn)] if isinstance(drawn, str) else drawn

        # Each key starts with its alternative's number.
        space = [
            {f"{i} {key}": spell(dimension) for key, dimension in alternative.items()}
            for i, alternative in enumerate(spaces)
        ]
        study = Study({"space": space, "direction": "maximize", **strategy})
        while trial := study.ask():
            candidate = {}
            for name, drawn in trial.params.items():
                number, _, key = name.partition(" ")
                candidate[key] = read(spaces[int(number)][key], drawn)
            study.tell(trial, score(candidate))
