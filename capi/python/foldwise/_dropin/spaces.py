"""Writes candidates as a spec's pipeline, space and strategy."""

from collections.abc import Sequence
from itertools import product
from math import prod

from .._library import Json
from .pipelines import ROOT, PipelineTemplate, Point, Setting


class Alternatives:
    """A spec's "pipeline" and "space" for candidates of several templates."""

    def __init__(self, templates: Sequence[PipelineTemplate]) -> None:
        self.templates = list(dict.fromkeys(templates))

    def choice(self, template: PipelineTemplate) -> Json:
        """The parameter that selects a template; none if there is only one."""
        if len(self.templates) == 1:
            return {}
        return {ROOT: {**template.component, "name": str(self.templates.index(template))}}

    def spec(self, spaces: Sequence[tuple[PipelineTemplate, Json]]) -> Json:
        return {
            "pipeline": [{**self.templates[0].component, "name": ROOT}],
            "space": [
                {key: [value] for key, value in self.choice(template).items()} | space
                for template, space in spaces
            ],
        }


def make_point_list_spec(points: Sequence[Point]) -> Json:
    """The keys of a spec that tries these distinct points, in order, and nothing else.

    Unless they are a grid, they are a strategy's first guesses in a space of the values that they
    take: an alternative for each would cost time that grows with the square of their number.
    """
    alternatives = Alternatives([point.template for point in points])
    groups: dict[object, list[Point]] = {}
    for point in points:
        groups.setdefault((point.template, *[one.key for one in point.settings]), []).append(point)
    spaces: list[tuple[PipelineTemplate, list[list[Setting]]]] = []
    for group in groups.values():
        columns = zip(*(point.settings for point in group), strict=True)
        spaces.append((group[0].template, [list(dict.fromkeys(column)) for column in columns]))
    grid = ((template, settings) for template, axes in spaces for settings in product(*axes))
    size = sum(prod(map(len, axes)) for _, axes in spaces)
    strategy: Json = {"type": "grid"}
    if size != len(points) or list(grid) != list(points):
        initial = [
            alternatives.choice(template) | {one.key: one.value for one in settings}
            for template, settings in points
        ]
        strategy = {"type": "random", "initial": initial}
    grids = [
        (template, {axis[0].key: [one.value for one in axis] for axis in axes})
        for template, axes in spaces
    ]
    return {
        **alternatives.spec(grids),
        "strategy": strategy,
        "budget": {"trials": len(points)},
    }
