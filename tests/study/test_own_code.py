"""Users' generators and models, written as people write them."""

import sys

import numpy as np
import pytest
from studies import in_process

from predictability.errors import PredictabilityError
from predictability.runtime.writing import csv_text
from predictability.study.columns import is_parameter
from predictability.study.drawing import draw_figures
from predictability.study.loading import load_plan
from predictability.study.tables import read_tables, write_tables
from predictability.systems import SYSTEMS
from predictability.systems.custom import resolve_system

CODE = """
import functools, random
import numpy as np

def walk(n=100, generator=None, roughness=0.5, noise=2, mase_goal=1, shape=np.tanh, w=np.ones(3), after=lambda x: x):
    return after(generator.normal(size=n).cumsum() + roughness * noise * shape(generator.normal(size=n)))

def careless(length, rng, kind=0):
    return np.random.normal(size=length) + [random.random() for _ in range(length)]

def typed(length, rng, count: int = 1, scale: float = 1, lag=1, rate=1.0, **others):
    return rng.normal(size=length)

def smooth(train, window, model="mean", x=0):
    return lambda history: getattr(np, model)(history[-window:]) + x

def jitter(train):
    return lambda history: history[-1] + np.random.normal() + random.random()

median = functools.partial(smooth, model="median")
"""


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "theirs.py").write_text(CODE)

    def write(text):
        (tmp_path / "study.yaml").write_text("length: 120\nword_length: 2\n" + text)
        return tmp_path / "study.yaml"

    yield write
    sys.modules.pop("theirs", None)


def test_a_parameter_named_like_a_result_has_a_column_of_its_own(config, tmp_path):
    tables = in_process(
        config("""
models: [naive]
experiments:
  walk: {system: "theirs:walk", parameters: {roughness: [0, 5, 50], noise: 3}}
""")
    )
    series = tables["series"]
    assert list(series["parameters.roughness"]) == list(tables["sweep_points"].x) == [0, 5, 50]
    assert list(filter(is_parameter, series)) == ["parameters.mase_goal", "parameters.noise", "parameters.roughness"]
    assert (set(series["parameters.noise"]), set(series.noise), set(series.status)) == ({3}, {0}, {"ok"})
    assert series.roughness.between(0, 2).all()
    assert series.roughness[2] > 2 * series.roughness[0]
    write_tables(tmp_path, tables)
    assert "sweep_walk.png" in draw_figures(read_tables(tmp_path))


def test_no_parameter_of_a_built_in_system_needs_that():
    assert all(is_parameter(name) for system in SYSTEMS.values() for name in system.defaults)


@pytest.mark.parametrize(
    ("name", "written", "values"),
    [
        ("count", "{from: 1, to: 3, steps: 9}", [1, 2, 3]),
        ("scale", "{from: 1, to: 2, steps: 3}", [1.0, 1.5, 2.0]),
        ("lag", "{from: 1, to: 10, steps: 3, scale: log}", [1, 3, 10]),
        ("lag", "{from: 0, to: 1, steps: 3}", [0.0, 0.5, 1.0]),
        ("lag", "{from: 0.1, to: 10, steps: 3, scale: log}", [0.1, 1.0, 10.0]),
        ("lag", "[0.5, 1e1]", [0.5, 10]),
        ("rate", "{from: 1, to: 3, steps: 3}", [1.0, 2.0, 3.0]),
        ("other", "{from: 2, to: 6, steps: 3}", [2, 4, 6]),
        ("other", "{from: 1, to: 2, steps: 3}", [1.0, 1.5, 2.0]),
        ("other", "[2.0, fast]", [2.0, "fast"]),
    ],
)
def test_a_range_is_rounded_only_for_an_argument_that_counts(config, name, written, values):
    plan = load_plan(config(f"experiments: {{e: {{system: 'theirs:typed', parameters: {{{name}: {written}}}}}}}"))
    assert repr(plan.signals[0].source.axes[name]) == repr(values)


def test_a_models_options_take_ranges_and_any_name(config):
    series = in_process(
        config("""
experiments: [ar]
models:
  random_walk:
  smooth: {function: "theirs:smooth", window: {from: 1, to: 5, steps: 3}, model: median, x: 0}
  bound: {function: "theirs:median", window: 3}
""")
    )["series"].set_index("smooth.window")
    assert set(series.status) == {"ok"}
    assert series.mase_smooth[1] == series.mase_random_walk[1]
    assert series.mase_smooth[3] == series.mase_bound[3] != series.mase_smooth[5]


@pytest.mark.parametrize(
    ("options", "message"),
    [("width: 3", "cannot call the function.*window"), ("window: 3, train_fraction: 0.5", "applies to every model")],
)
def test_options_that_cannot_work_are_refused(config, options, message):
    with pytest.raises(PredictabilityError, match=f"models.mine: .*{message}"):
        load_plan(config(f"experiments: [ar]\nmodels: {{mine: {{function: 'theirs:median', {options}}}}}"))


def test_global_random_streams_and_mixed_settings_give_the_same_bytes_in_any_batch(config):
    path = config("""
models: {jitter: {function: "theirs:jitter"}}
experiments:
  mixed:
    realisations: 2
    signals:
      ar:
      careless: {system: "theirs:careless", parameters: {kind: [2, 0.5, auto, null, true]}}
""")
    first, *others = (in_process(path, batch_size=size) for size in (100, 1, 3))
    for other in others:
        assert {name: csv_text(table) for name, table in other.items()} == {
            name: csv_text(table) for name, table in first.items()
        }
    assert first["series"].wpe.is_unique
    assert csv_text(first["series"][["kind"]][2::2]).split() == ["kind", "2", "0.5", "auto", '""', "True"]


def test_seeding_the_global_streams_leaves_the_generators_own_alone(config):
    system = resolve_system("theirs:typed", str(config("").parent))
    drawn = system.realise(9, np.random.default_rng(1), {}).values
    np.testing.assert_array_equal(drawn, np.random.default_rng(1).normal(size=9))


def test_a_users_model_may_have_the_name_of_one_that_the_study_does_not_rest_on(config):
    text = "experiments: [ar]\nmodels: {random_walk: , ma: {function: 'theirs:smooth', window: 1}}"
    series = in_process(config(text))["series"]
    assert series.mase_ma[0] == series.mase_random_walk[0]
