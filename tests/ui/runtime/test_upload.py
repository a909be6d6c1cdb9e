import gc
import tracemalloc

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from cmeans import InputError, read_table
from cmeans.ui.runtime.upload import File, Upload


def test_a_kept_table_takes_less_than_twice_its_file():
    frame = pd.DataFrame(np.random.default_rng(0).uniform(1, 9, (20_000, 10)).round(4))
    raw = frame.add_prefix("score ").to_csv(index=False).encode()
    Upload.of("loads the libraries", File.of(raw))
    gc.collect()
    in_arrow = pa.total_allocated_bytes()
    tracemalloc.start()
    upload = Upload.of("scores", File.of(raw))
    gc.collect()
    held = tracemalloc.get_traced_memory()[0] + pa.total_allocated_bytes() - in_arrow
    tracemalloc.stop()
    assert np.array_equal(upload.scaled("none").X, frame)
    assert upload.nbytes < held < 2 * len(raw)


def test_other_choices_and_the_download_get_the_whole_table_again():
    raw = b"name;a;b\n" + b"".join(b"n%d;%d,5;%d\n" % (i, i * i, i % 7) for i in range(40))
    upload = Upload.of("marks", File.of(raw + b"last;;3\n"), separator=";")
    assert (upload.outline.used_rows, upload.outline.with_gaps) == (40, {"a"})
    only_b = upload.choosing({"features": ["b"]})
    assert only_b.scaled("none").X[:, 0].tolist() == [i % 7 for i in range(40)] + [3]
    assert only_b.outline.used_rows == 41
    assert only_b.table().cells.equals(read_table(raw + b"last;;3\n").cells)
    with pytest.raises(InputError, match="feature"):
        upload.choosing({"features": []}).scaled("none")
