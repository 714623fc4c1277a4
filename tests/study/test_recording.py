"""Recording processor traces, and how a study reads them and hardware counters."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet
from studies import hardware_example, in_process, write_results
from typer.testing import CliRunner

from predictability.cli import app
from predictability.errors import PredictabilityError
from predictability.processor import callgrind, counters, recording
from predictability.processor.programs import PROGRAMS
from predictability.study.loading import load_plan
from predictability.study.stages.generate import generate_batch

needs_valgrind = pytest.mark.skipif(not all(map(shutil.which, ("valgrind", "gcc"))), reason="needs Valgrind and gcc")

# Each turn is one basic block, and reads a new cache line of 64 MB that are never written.
WALK = """static volatile char memory[1 << 26];
int main(void) { for (long i = 0; i < 4000000; i++) memory[i * 64 % (1 << 26)]; }
"""


def record(*arguments):
    return CliRunner().invoke(app, ["record", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def walk(tmp_path):
    subprocess.run(["gcc", "-O1", "-x", "c", "-o", tmp_path / "walk", "-"], input=WALK, text=True, check=True)
    return tmp_path / "walk"


def test_a_dumps_events_are_found_by_name_and_a_torn_line_is_left_out():
    names = b"events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw Bc Bcm Bi Bim\n"
    dumps = names + b"totals: 900 7 7 1 2 4 8 16 32 7 64 7 128\n0 5 5\ntotals: 50 7 7 3\ntotals: 0\ntotals: 12"
    assert callgrind.parse(dumps) == [[900, 7, 56, 192], [50, 3, 0, 0]]


@needs_valgrind
def test_a_command_is_followed_into_its_busiest_process_and_to_its_end(walk, tmp_path):
    record("-o", tmp_path / "mine.parquet", "--", "sh", "-c", '"$0"; echo done > "$0.log"', walk)
    samples = pd.read_parquet(tmp_path / "mine.parquet")
    assert (tmp_path / "walk.log").read_text() == "done\n"
    assert set(samples.program) == {"sh"}
    assert samples.last_level_misses.sum() == pytest.approx(4_000_000, rel=0.002)  # no dump is lost or read twice
    per_turn = samples.instructions.sum() / 4_000_000
    assert (samples.instructions / samples.cycles).median() == pytest.approx(per_turn / (per_turn + 110), rel=0.02)


@needs_valgrind
def test_the_built_in_loops_are_recorded_and_studied_as_instructions_per_cycle(config, tmp_path):
    loops = ("--program", "col_major", "--program", "row_major")
    record("-o", tmp_path / "mine.parquet", *loops, "--length", 30, "--note", "n")
    records = generate_batch(load_plan(config("processor_traces: mine.parquet")).generate("processor/0"))
    speeds = {(one.labels.system, one.labels.realisation): one.series.values for one in records}
    assert list(speeds) == [("col_major", 1), ("col_major", 2), ("row_major", 1), ("row_major", 2)]
    assert {(len(one.series.values), one.labels.family, one.machine["note"]) for one in records} == {
        (30, "processor", "n")
    }
    # By columns every store misses the cache, and by rows one in eight.
    assert np.median(speeds["row_major", 1]) > 4 * np.median(speeds["col_major", 1])
    assert not np.array_equal(speeds["col_major", 1], speeds["col_major", 2])


@needs_valgrind
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--", "true"], "samples that a trace needs"),
        (["--", "false"], "exit status 1"),
        (["--", "no-such-command"], "not on PATH"),
        (["--program", "gzip", "--", "true"], "not both"),
        (["--program", "zip"], "choose from col_major"),
    ],
)
def test_what_cannot_be_recorded_is_refused(arguments, message, tmp_path):
    with pytest.raises(PredictabilityError, match=message):
        record("-o", tmp_path / "mine.parquet", *arguments)
    assert not (tmp_path / "mine.parquet").exists()


@needs_valgrind
def test_a_recorder_that_is_terminated_leaves_no_program_and_no_dump_behind(tmp_path):
    command = [sys.executable, "-m", "predictability.cli", "record", "--program", "row_major"]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}) as recorder:
        while not (logs := list(tmp_path.glob("callgrind*/*.log"))):
            assert recorder.poll() is None
            time.sleep(0.05)
        recorder.terminate()
    assert not Path("/proc", logs[0].stem).exists()
    assert not list(tmp_path.iterdir())


def test_without_valgrind_it_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(PredictabilityError, match="needs Valgrind"):
        record("-o", tmp_path / "mine.parquet")


def test_a_timed_recording_of_0_2_0_is_studied_whole(config, tmp_path):
    times = np.random.default_rng(0).integers(10_000, 20_000, (3, 600))
    machine = {"processor": "A chip", "cores": 2, "virtual": True, "system": "Linux x86_64", "python": "3.11.2"}
    machine |= {"numpy": "2.0.0", "load": 1.5, "note": "Idle."}
    columns = dict(zip(("svd #1", "svd #2", "fft #1"), times, strict=True))
    parquet.write_table(pa.table(columns, metadata={"predictability": json.dumps(machine)}), tmp_path / "old.parquet")
    path = config("models: [naive]\nprocessor_traces: old.parquet")
    records = generate_batch(load_plan(path).generate("processor/0"))
    assert [one.series.name for one in records] == [f"processor/{name}" for name in columns]
    np.testing.assert_allclose([one.series.values for one in records] * times, 1e6)
    write_results(tmp_path, path, in_process(path))
    assert all(text in (tmp_path / "report.html").read_text() for text in ("A chip", "Idle."))


def test_the_bundled_recording_has_two_long_runs_of_every_program_on_different_inputs():
    speeds = recording.read_recording(recording.BUNDLED).speeds
    assert {name: np.shape(runs) for name, runs in speeds.items()} == dict.fromkeys(PROGRAMS, (2, 5_000))
    assert not any(np.array_equal(*runs) for runs in speeds.values())
    assert recording.BUNDLED.stat().st_size < 2e6


def test_another_file_is_no_recording(config):
    with pytest.raises(PredictabilityError, match=r"processor_traces: .*not a file of `predictability record`"):
        load_plan(config("processor_traces: study.yaml"))


def test_the_hardware_example_sums_each_counter_over_the_cores(tmp_path):
    records = generate_batch(load_plan(hardware_example(tmp_path)).generate("processor/0"))
    assert [(one.labels.system, one.labels.realisation) for one in records] == [
        ("520", 1),
        ("625.x264", 1),
        ("625.x264", 2),
    ]
    cycles, done = np.loadtxt(tmp_path / "Data/set/520_0.csv", delimiter=",", skiprows=1).T
    np.testing.assert_allclose(records[0].series.values, done / cycles)
    a, b, c, d = np.loadtxt(tmp_path / "Data/set/625.x264_s1.csv", delimiter=",", skiprows=2).T
    np.testing.assert_allclose(records[2].series.values, (a + c) / (b + d))


def test_a_sample_without_cycles_or_a_count_is_a_gap(tmp_path):
    (tmp_path / "a.csv").write_text("i,c,i,c\n1,2,3,6\n0,0,0,0\n1,2,,6\n")
    np.testing.assert_equal(counters.instructions_per_cycle(tmp_path / "a.csv", ["i"], ["c"]), [0.5, np.nan, np.nan])


@pytest.mark.parametrize(
    "text", ["I;C\n1;2\n3;4\n;\n", "A title\n\ni\tc\n1\t2\n3\t4\n", "i, c, ci\n1, 2, 9\n3, 4, 9\n"]
)
def test_counters_are_read_as_any_table_is(text, tmp_path):
    (tmp_path / "a.csv").write_text(text)
    assert counters.instructions_per_cycle(tmp_path / "a.csv", ["i"], ["c"]).tolist() == [0.5, 0.75]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{path: .}", "name its counters"),
        ("{path: ., cycles: c}", "needs `path`, `instructions` and `cycles`"),
        ("{path: ., instructions: j, cycles: c}", "a.csv: no column is named 'j'"),
        ("{path: ., instructions: i, cycles: c}", "a.csv: row 2, column 'c': 'many' is not a number"),
        ("{path: Data, instructions: i, cycles: c}", "not a folder with .csv files"),
    ],
)
def test_counters_that_cannot_be_read_are_refused(entry, message, config, tmp_path):
    (tmp_path / "a.csv").write_text("i,c\n1,many\n")
    with pytest.raises(PredictabilityError, match=message):
        load_plan(config(f"processor_traces: {entry}"))


def test_short_traces_get_a_word_and_a_fit_of_their_own(tmp_path):
    path = hardware_example(tmp_path)
    path.write_text(path.read_text() + "length: 2400\nword_length: 4\nexperiments: [henon]\n")
    series = in_process(path)["series"]
    assert (list(series.word_length), series.in_fit.all()) == ([4, 3, 3, 3], True)
