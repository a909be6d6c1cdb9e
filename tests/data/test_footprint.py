"""The estimate of what reading takes, against the rise in a real process's memory."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from cmeans.data.footprint import memory_to_read

MEASURE = """
import gc, re, sys
from pathlib import Path
from cmeans.data.reading import read
from cmeans.data.selection import select
from cmeans.ui.capacity import allocator

def status(name):
    return 1024 * int(re.search(name + r":\\s*(\\d+)", Path("/proc/self/status").read_text())[1])

allocator.tune()
for path in sys.argv[1:2] + sys.argv[1:]:  # the first only loads the libraries
    gc.collect()
    allocator.give_back()
    Path("/proc/self/clear_refs").write_text("5")
    before = status("VmRSS")
    select(read(Path(path).read_bytes()))
    print(status("VmHWM") - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_the_estimate_is_near_what_each_form_of_file_takes(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(3).uniform(0, 500, (40_000, 8)).round(1))
    text = frame.add_prefix("mark ").to_csv(index=False)
    lines = text.splitlines()
    cells = (line.replace(",", "</td><td>") for line in lines[:20_000])
    forms = {
        "gbk": text.replace("mark", "成绩").encode("gbk"),
        "plain": text.encode(),
        "semicolons": text.replace(",", ";").replace(".", ",").encode(),
        "uneven": "\n".join(line + "," * (i % 2) for i, line in enumerate(lines)).encode(),
        "web page": f"<table><tr><td>{'</td></tr><tr><td>'.join(cells)}</table>".encode(),
        "points": " ".join(f"({x}, {y})" for x, y in frame.to_numpy()[:30_000, :2]).encode(),
    }
    for name, raw in forms.items():
        (tmp_path / name).write_bytes(raw)
    command = [sys.executable, "-c", MEASURE, *(tmp_path / name for name in forms)]
    taken = subprocess.run(command, capture_output=True, check=True).stdout.split()[1:]
    pairs = zip(forms.items(), taken, strict=True)
    ratios = {name: memory_to_read(raw) / int(peak) for (name, raw), peak in pairs}
    assert all(0.7 < ratio < 3 for ratio in ratios.values()), ratios
