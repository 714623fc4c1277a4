import json

import pytest
from studies import ROOT, hardware_example

from predictability.errors import PredictabilityError
from predictability.forecast import PAPER_MODELS
from predictability.study.config import Config
from predictability.study.loading import load_plan
from predictability.study.stages.generate import generate_batch
from predictability.systems.equations import DYNAMICS


@pytest.fixture
def plan(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "config.yaml").write_bytes(text.encode(encoding))
        return load_plan(tmp_path / "config.yaml")

    return load


def test_the_default_config_spells_out_the_defaults():
    config, defaults = load_plan(ROOT / "config.yaml").config, Config.model_fields
    for key in ("format", "seed", "length", "word_length", "delay", "train_fraction", "batch_size"):
        assert getattr(config, key) == defaults[key].default
    assert config.word_length_scan == type(config.word_length_scan)()


def test_the_default_study_is_large_enough():
    plan = load_plan(ROOT / "config.yaml")
    signals = [signal for signal in plan.signals if signal.source.experiment not in ("real", "processor")]
    assert sum(signal.count for signal in signals) >= 500
    assert all(signal.length >= 12_000 and signal.words.lengths == [5] for signal in signals)
    assert sum(signal.count == 15 and not signal.swept for signal in signals) == 12
    assert {getattr(signal.source, "system", None) for signal in signals} >= DYNAMICS.keys()
    assert list(plan.config.models)[:4] == list(PAPER_MODELS)


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.yaml")), ids=lambda path: path.stem)
def test_examples_are_valid_and_survive_the_provenance_file(path, tmp_path):
    plan = load_plan(hardware_example(tmp_path) if path.stem == "hardware" else path)
    assert Config.model_validate(json.loads(json.dumps(plan.resolved_config))).model_dump() == plan.config.model_dump()


def test_the_cluster_example_has_100000_series():
    assert "100,000 series" in load_plan(ROOT / "examples/cluster.yaml").describe()


def test_lists_and_ranges_combine_as_a_grid(plan):
    (signal,) = plan("""
        experiments:
          ar:
            parameters: {phi: {from: -0.3, to: 0.3, steps: 3}, lag: {from: 1, to: 10, steps: 3, scale: log}}
            noise: [0, 1e-3]
            length: 1e3
            realisations: [1, 2]
            word_length: {from: 3, to: 4, steps: 5}
            models: {arima: {order: [[1, 0, 0], [0, 1, 1]], refit_every: {from: 5, to: 50, steps: 3, scale: log}}}
    """).signals
    assert signal.source.axes == {"lag": [1, 3, 10], "phi": [-0.3, 0, 0.3], "noise": [0, 0.001], "length": [1000]}
    assert signal.models["arima"].options == {"order": [[1, 0, 0], [0, 1, 1]], "refit_every": [5, 16, 50]}
    assert (signal.count, signal.rows) == (18 * 2, 18 * 3 * 2 * 6)


def test_a_series_keeps_its_values_when_others_are_added_or_batched_otherwise(plan):
    def series(text):
        made = plan("length: 50\n" + text)
        return {
            r.series.name: list(r.series.values) for name in made.batches for r in generate_batch(made.generate(name))
        }

    alone = series("experiments: {e: {system: logistic, parameters: {r: 4}}}")
    among = series(
        "batch_size: 4\nexperiments: {ar: , e: {system: logistic, realisations: 3, parameters: {r: [3.9, 4.0]}}}"
    )
    assert alone == {"e r=4 #1": among["e r=4 #1"]}
    assert len({tuple(values) for values in among.values()}) == 7


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Seed: 1", r"top level: unknown key 'Seed' \(did you mean 'seed'\?\); allowed: format, seed"),
        ("seed: 1", "there are no series"),
        ("", "there are no series"),
        ("- a", "expected keys from"),
        ("seed: 1\nseed: 2", 'line 2: found duplicate key "seed"'),
        ("experiments:\n\tar:", "line 2"),
        ("seed:\xa01\nlength: 50", "line 2: .*no-break space"),
        ("processor_traces:\nexperiments: {processor: {system: ar}}", "the name of the `processor_traces`"),
        ("processor_traces: false", "there are no series"),
        ("word_length: 21\nexperiments: [ar]", "word_length: word_length must be a whole number from 2 to 20"),
        ("delay: 0\nexperiments: [ar]", "delay must be a whole number from 1"),
        ("train_fraction: 1\nexperiments: [ar]", "strictly between 0 and 1"),
        ("length: 12,000\nexperiments: [ar]", "length must be a whole number from 20 to 10,000,000, got '12,000'"),
        ("box_jenkins: maybe\nexperiments: [ar]", "box_jenkins: input should be a valid boolean"),
        ("experiments: {e: {sytem: ar}}", r"experiments.e: unknown key 'sytem' \(did you mean 'system'"),
        ("experiments: [nosuch]", "experiments.nosuch.system: system must be one of cosine"),
        ("experiments: {e: {signals: {ar: {parameters: {r: 1}}}}}", "e.signals.ar.parameters: no parameter 'r'"),
        ("experiments: {ar: {parameters: {lag: [1, 0]}}}", "lag must be a whole number from 1 to 500, got 0"),
        ("experiments: {logistic: {parameters: {r: '3,9'}}}", "r must be a finite number"),
        ("experiments: {ar: {noise: []}}", "experiments.ar.noise: the list is empty"),
        ("experiments: {ar: {noise: [1, 1]}}", "a value twice"),
        ("experiments: {ar: {noise: {from: 0, to: 1, steps: 3, scale: log}}}", "positive ends"),
        ("experiments: {ar: {noise: {from: 0, to: 1, step: 3}}}", "unknown key 'step'; a range has from"),
        ("experiments: {'../x': {system: ar}}", "becomes a file name"),
        ("experiments: {a: {system: ar}, A: {system: ar}}", "ignoring letter case"),
        ("experiments: [ar]\nmodels: [prophet]", "models.prophet: unknown model; allowed: naive"),
        ("experiments: [ar]\nmodels: {lma: {dim: 2}}", "no option 'dim'; it takes dimension"),
        ("experiments: [ar]\nmodels: {lma: {dimension: [2, 0]}}", "dimension must be a whole number from 1"),
        ("experiments: [ar]\nmodels: {arima: {order: [1, 0, 0]}}", "models.arima.order: .*A list is a sweep"),
        ("experiments: [ar]\nmodels: {mine: {function: 'nowhere:fit'}}", "cannot import 'nowhere:fit'"),
        ("experiments: [ar]\nmodels: {lma: {function: 'math:sin'}}", "a name of its own"),
        ("data: {mine: absent.csv}", "data.mine: .*absent.csv"),
        (
            "experiments: {henon: {parameters: {a: &wide {from: 0, to: 1, steps: 99999}, b: *wide}}}",
            "the grid has 9,999,800,001 series.*the limit is 2,000,000",
        ),
    ],
)
def test_a_fault_is_named_with_its_place(plan, text, message):
    with pytest.raises(PredictabilityError, match=message):
        plan(text)


def test_names_of_systems_and_models_may_have_capitals(plan):
    (signal,) = plan("experiments: [Lorenz]\nmodels: [ARIMA]").signals
    assert (signal.source.system, list(signal.models)) == ("lorenz", ["arima"])


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_config_saved_on_another_system_is_the_same(plan, encoding, ending):
    text = (ROOT / "examples/quick.yaml").read_text()
    assert plan(text.replace("\n", ending), encoding).config == plan(text).config
