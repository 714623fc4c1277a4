"""What the Snakefile does before any job."""

import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError

from predictability.errors import PredictabilityError
from predictability.runtime.locks import acquire
from predictability.runtime.writing import visible, write_atomically
from predictability.study.loading import load_plan
from predictability.study.manifest import edition
from predictability.study.plan import Plan
from predictability.study.store import load, save

_FROZEN_PLAN = ".snakemake/plan.pickle"
_RUN_LOCK = Path(".snakemake/run.lock")
_RESULT_FOLDERS = ("tables", "figures", "pages")
_MOST_THREADS = 4

_held: list[object] = []  # a lock goes with its last reference


def plan_for(workflow: Any) -> Plan:
    """The study's plan. A job on a cluster reads the Snakefile again, and gets the plan as it was at launch."""
    if not workflow.is_main_process:
        frozen: Plan = load(_FROZEN_PLAN)
        return frozen
    try:
        plan = load_plan(_config_path(workflow), workflow.config_settings.config)
    except PredictabilityError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    for line in (*(caution for signal in plan.signals for caution in signal.cautions), plan.describe()):
        print(visible(line), file=sys.stderr)
    plan = replace(plan, editions={name: edition(f"results/{name}") for name in _RESULT_FOLDERS})
    if not workflow.output_settings.dryrun:
        _hold_folder()
        save(_FROZEN_PLAN, plan)
        workflow.config_settings.configfiles = []  # or each job would parse the file, which may be half edited
    return plan


def _config_path(workflow: Any) -> Path:
    """That of `--configfile`, or else `config.yaml` in the working folder or beside the Snakefile."""
    given = [Path(path) for path in workflow.config_settings.configfiles or ()]
    if len(given) > 1:
        raise WorkflowError("give one config file: configs are not merged")
    found = (path for path in (*given, Path("config.yaml")) if path.exists())
    return next(found, Path(workflow.basedir, "config.yaml"))


def _hold_folder() -> None:
    """Keep a second run out, before it has an executor whose exit would tidy away this run's log folders.

    Unlike Snakemake's own lock, this one goes when its process is killed.
    """
    lock = acquire(_RUN_LOCK)
    if lock is None:
        sys.exit("another run is using this folder; wait for it, or stop it")
    _held.append(lock)


def allow_spaces_in_python_path() -> None:
    """Snakemake puts `sys.executable` in shell commands unquoted. If that would break, name a launcher instead."""
    if (quoted := shlex.quote(sys.executable)) != sys.executable:
        launcher, text = Path(".snakemake/python"), f'#!/bin/sh\nexec {quoted} "$@"\n'
        if not launcher.exists() or launcher.read_text("utf-8") != text:
            write_atomically(launcher, text)
        launcher.chmod(0o755)
        sys.executable = str(launcher)  # relative, as the working folder may have spaces too


def spare_threads(workflow: Any) -> int:
    """For a job that can use several. A cluster's nodes may have fewer, and the job would then be queued for ever."""
    if workflow.is_main_process and workflow.executor_plugin and workflow.local_exec:
        return _MOST_THREADS
    return 1


def poll_steadily(workflow: Any) -> None:
    """Keep the Slurm executor from asking ever more rarely while jobs are queued.

    `squeue` forgets a job `MinJobAge` seconds after its end, and the executor waits for ever for one that it missed.
    """
    settings = workflow.executor_settings
    if getattr(settings, "status_command", None) == "squeue":
        steady = property(lambda _: settings.init_seconds_before_status_checks, lambda _, seconds: None)
        workflow.executor_plugin.executor.next_seconds_between_status_checks = steady
