import os
import shlex
import sys

import pytest

from tests.support import assert_refused, built, igroteka


def stand_in(folder, name, body):
    command = shlex.join([sys.executable, "-c", f"import shutil, sys\n{body}"])  # A #! line cannot have spaces.
    (folder / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    (folder / name).chmod(0o755)
    return {"PATH": str(folder)}


@pytest.mark.skipif(os.name == "nt", reason="the stand-in programmer is a script")
class TestFlash:
    @pytest.mark.parametrize(("name", "options"), [("iceprog", []), ("openFPGALoader", ["-b", "ice40_generic"])])
    def test_the_programmer_gets_the_bitstream(self, tmp_path, name, options):
        body = f"assert sys.argv[1:-1] == {options}\nshutil.copy(sys.argv[-1], {str(tmp_path / 'flash')!r})"
        done = igroteka("flash", "knight", env=stand_in(tmp_path, name, body))
        assert done.returncode == 0, done.stderr
        assert (tmp_path / "flash").read_bytes() == built("knight").bitstream

    def test_no_programmer(self, tmp_path):
        assert_refused(igroteka("flash", "knight", env={"PATH": str(tmp_path)}), 1, "iceprog", "install")

    def test_a_failed_verify(self, tmp_path):
        env = stand_in(tmp_path, "iceprog", "print('Found difference between flash and file!'); sys.exit(3)")
        assert_refused(igroteka("flash", "knight", env=env), 1, "Found difference")
