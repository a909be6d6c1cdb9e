"""``python -m benchmarks [topic ...]`` times the product beside its peers, and prints Markdown."""

import importlib
import os
import sys

TOPICS = (
    "engine",
    "starts",
    "family",
    "chapter",
    "choosing",
    "notebook",
    "reading",
    "browser",
    "drawing",
    "preview",
    "exports",
    "pictures",
    "first_visit",
    "classroom",
)


def main() -> None:
    # These hold OpenBLAS to an old kernel, which would slow scikit-learn unfairly.
    # They are read when NumPy is first imported, which is below.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    for topic in sys.argv[1:] or TOPICS:
        print(f"\n## {topic}\n\n| Case | Ours | Peer | Result | Target |\n|---|---|---|---|---|")
        for row in importlib.import_module(f"benchmarks.{topic}").measure():
            verdict = {None: "", True: ", met", False: ", **missed**"}[row.met]
            cells = (row.case, row.ours, row.peer, row.result, row.target + verdict)
            print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
