"""The `igroteka` command, run in this process: a new one spends most of a second on its imports."""

import logging
import os
import signal
import sys
import warnings
from contextlib import ExitStack, chdir, redirect_stderr, redirect_stdout
from io import BytesIO, StringIO, TextIOWrapper
from subprocess import CompletedProcess
from unittest.mock import patch

import pytest

from igroteka.hdl import files
from igroteka.hdl.writing import STOP_SIGNALS
from igroteka.scripts.cli import main


def call(*arguments, env=None, cwd="."):
    """As `tests.support.igroteka`. What `main` changes in the process is put back."""
    command = ["igroteka", *map(str, arguments)]
    stdout, stderr = StringIO(), StringIO()
    with ExitStack() as stack:
        for number in STOP_SIGNALS:
            stack.callback(signal.signal, number, signal.getsignal(number))
        for context in [
            chdir(cwd),
            patch.dict(os.environ, env or {}),
            patch.object(sys, "argv", command),
            patch.object(sys, "stdin", TextIOWrapper(BytesIO())),
            patch.object(files, "_inputs", set()),
            patch.object(logging.getLogger("igroteka"), "handlers", []),
            warnings.catch_warnings(),
            redirect_stdout(stdout),
            redirect_stderr(stderr),
        ]:
            stack.enter_context(context)
        with pytest.raises(SystemExit) as ending:
            main()
    return CompletedProcess(command, ending.value.code or 0, stdout.getvalue(), stderr.getvalue())
