"""Large generated data for the benchmarks."""

from pathlib import Path

import numpy as np

FEATURES = 19
_BLOCK_ROWS = 50_000


def write_rows(path: Path, rows: int) -> Path:
    """Write 19 numeric columns and a noisy three-way class, as CSV or ARFF by the file's ending."""
    names = [f"x{number}" for number in range(FEATURES)]
    header = ",".join([*names, "class"])
    if path.suffix == ".arff":
        columns = [f"@attribute {name} numeric" for name in names]
        header = "\n".join(["@relation rows", *columns, "@attribute class {c0,c1,c2}", "@data"])
    generator = np.random.default_rng(1)
    with path.open("w") as file:
        print(header, file=file)
        for start in range(0, rows, _BLOCK_ROWS):
            x = generator.normal(size=(min(_BLOCK_ROWS, rows - start), FEATURES))
            signal = x[:, 0] + x[:, 1] * x[:, 2] + generator.normal(0, 0.3, len(x))
            block = np.column_stack([x, np.digitize(signal, [-0.5, 0.5])])
            np.savetxt(file, block, fmt=",".join(["%.4f"] * FEATURES + ["c%d"]))
    return path


def write_words(path: Path, rows: int, columns: int = 20_000, share: float = 0.005) -> Path:
    """Write sparse ARFF with counts of words, of which the common ones hint at a class of four."""
    generator, stored = np.random.default_rng(1), round(columns * share)
    with path.open("w") as file:
        print(
            "@relation words",
            *(f"@attribute w{n} numeric" for n in range(columns)),
            file=file,
            sep="\n",
        )
        print("@attribute class {c0,c1,c2,c3}\n@data", file=file)
        for label in generator.integers(0, 4, rows):
            words = {
                *generator.integers(0, columns, stored),
                *generator.integers(label, label + 9, 3),
            }
            cells = (f"{word} {1 + word % 3}" for word in sorted(words))
            print(f"{{{','.join(cells)},{columns} c{label}}}", file=file)
    return path
