"""A private copy of the project, for tests that run Snakemake or edit a source file."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]


class Project:
    def __init__(self, folder, overlay, source=ROOT):
        self.folder = folder
        for name in ("src", "workflow", "scripts", "profiles", "envs"):
            shutil.copytree(source / name, folder / name)
        for name in ("Snakefile", "config.yaml"):
            shutil.copy2(source / name, folder)
        (folder / "overlay.yaml").write_text(yaml.safe_dump(overlay))

    def start(self, *arguments, changes=None):
        """Start Snakemake in a process group of its own, with `changes` on top of the overlay."""
        (self.folder / "changes.yaml").write_text(yaml.safe_dump(changes or {}))
        configs = ["--configfile", "overlay.yaml", "changes.yaml"]
        return subprocess.Popen(
            [sys.executable, "-m", "snakemake", *arguments, *configs],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(self.folder / "src")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, changes=None):
        process = self.start(*arguments, changes=changes)
        output, _ = process.communicate()
        assert process.returncode == 0, output[-4000:]
        return output

    def planned(self, *targets, changes=None):
        """The files that a run would write, without the hash in their names."""
        output = self.run(*targets, "--dry-run", changes=changes)
        files = ", ".join(re.findall(r"^\s+output: (.*)", output, re.MULTILINE))
        return {re.sub(r"-[0-9a-f]{6}\b", "", file) for file in files.split(", ") if file}

    @contextmanager
    def edited(self, file):
        path = self.folder / file
        source = path.read_text()
        path.write_text(source + "\nEDITED = True\n")
        try:
            yield
        finally:
            path.write_text(source)
