"""Recording processor traces, and how a study reads them."""

import time

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from predictability.cli import app
from predictability.errors import PredictabilityError
from predictability.processor import recording
from predictability.processor.programs import PROGRAMS
from predictability.study.loading import load_plan
from predictability.study.stages.generate import generate_batch


def test_a_users_recording_is_studied_as_speeds(config, tmp_path):
    arguments = ["record", "--output", str(tmp_path / "mine.parquet"), "--runs", "2", "--length", "30", "--note", "n"]
    assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
    records = generate_batch(load_plan(config("processor_traces: mine.parquet")).generate("processor/0"))
    assert [(one.labels.system, one.labels.realisation) for one in records] == [
        (p, r) for p in PROGRAMS for r in (1, 2)
    ]
    assert {(one.labels.family, one.machine["note"]) for one in records} == {("processor", "n")}
    times = pd.read_parquet(tmp_path / "mine.parquet")["row_major #2"]
    np.testing.assert_allclose(records[3].series.values * times, 1e6)


def test_another_file_is_no_recording(config):
    with pytest.raises(PredictabilityError, match=r"processor_traces: .*not a file of `predictability record`"):
        load_plan(config("processor_traces: study.yaml"))


@pytest.mark.parametrize("stolen", [0, 1])
def test_a_block_has_its_cpu_time_and_no_less_than_the_fastest_wall_time(monkeypatch, stolen):
    cpu, wall = np.tile([70] * 19 + [0 if stolen else 70], 40), np.tile([50, 900], 400)
    monkeypatch.setattr(time, "thread_time_ns", iter(cpu.cumsum()).__next__)
    monkeypatch.setattr(time, "perf_counter_ns", iter(wall.cumsum()).__next__)
    assert sorted(recording.time_blocks(iter(range(999)), 20)) == [50] * stolen + [70] * (20 - stolen)


def test_a_clock_that_ticks_rarely_is_refused(monkeypatch):
    monkeypatch.setattr(time, "thread_time_ns", iter(np.arange(999) // 10).__next__)
    with pytest.raises(PredictabilityError, match="too coarse"):
        recording.time_blocks(iter(range(999)), 100)


def test_the_bundled_recording_has_15_long_runs_of_every_program():
    found = recording.read_recording(recording.BUNDLED)
    assert {name: np.shape(runs) for name, runs in found.nanoseconds.items()} == dict.fromkeys(PROGRAMS, (15, 12_000))
    assert recording.BUNDLED.stat().st_size < 5e6
