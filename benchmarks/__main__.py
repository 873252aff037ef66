"""Print the table of timings, as Markdown."""

import pkgutil
import sys
import warnings
from collections import defaultdict
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from statistics import geometric_mean

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from . import cases, memory, sampling, startup
from .harness import Case, Result, measure

MARGIN = 0.01
KEY = f"""
C is classroom size: under 1,000 training rows and 100,000 numbers. L is large: at least 10,000
rows (2,000 for N × N methods) or 500,000 numbers. M is in between.
† Our score is more than {MARGIN} below the peer's, so the row is in no mean.
"""
HEADER = """\
| Model | Data | Size | Other peer | Fit, ms | × | Predict, ms | × | × Intel | MB | Score |
|---|---|---|---|--:|--:|--:|--:|--:|--:|--:|"""


def classify_size(X, pairwise: bool) -> str:
    """Classify a job by its training table, as KEY says."""
    if X.shape[0] >= (2000 if pairwise else 10_000) or X.size >= 500_000:
        return "large"
    return "classroom" if X.shape[0] < 1000 and X.size < 100_000 else "medium"


def select_fastest(results: list[Result]) -> Result:
    """Return the one that fits and predicts soonest."""
    return min(results, key=lambda result: result.fit + result.predict)


def iterate_comparisons(case: Case, missing: set[str]):
    """Yield the data's name, the data, our result and the fastest of a group of peers."""
    missing |= {package for package in case.others if not find_spec(package)}
    others = [(p, make) for p in case.others if p not in missing for make in case.others[p]]
    groups = [group for group in ([("sklearn", make) for make in case.peers], others) if group]
    for i, (name, load) in enumerate(case.data.items() if groups else []):
        data = load()
        ours = measure("mlcore", case.ours, case, data, cold=True)
        for group in groups:
            # The optional peers are imported on first use.
            peers = [measure(*peer, case, data, i == 0 and group is others) for peer in group]
            yield name, data, ours, select_fastest(peers)


def measure_intelex(case: Case, data: tuple) -> Result | None:
    """Time scikit-learn-intelex's versions of the peers, if it has any."""
    from sklearnex import get_patch_map

    theirs = {original: faster for *_, faster, original in get_patch_map().values()}
    models = [model for make in case.peers if type(model := make()) in theirs]
    makers = [partial(theirs[type(model)], **model.get_params()) for model in models]
    return (
        select_fastest([measure("intel", m, case, data, True) for m in makers]) if makers else None
    )


def compute_speedups(ours: Result, peer: Result, case: Case) -> list[float]:
    """Return the peer's time over ours, for the fit if there is one and for the prediction."""
    return [peer.fit / ours.fit] * case.has_fit + [peer.predict / ours.predict]


def format_milliseconds(seconds: float) -> str:
    """Format a time."""
    return f"{1e3 * seconds:.3g}" if seconds < 0.1 else f"{1e3 * seconds:.0f}"


def measure_megabytes(side: Result, X, y) -> float:
    """Return the memory that a fit needs: the table, and what it allocates at its peak."""
    parts = (X.data, X.indices, X.indptr, y) if sparse.issparse(X) else (X, y)
    table = sum(np.asarray(part).nbytes for part in parts if part is not None)
    return (table + memory.measure_peak_bytes(lambda: side.make().fit(X, y))) / 1e6


def select_cases(patterns: list[str]):
    """Yield every case whose name holds one of ``patterns`` or whose module is one, or all."""
    for module in pkgutil.iter_modules(cases.__path__):
        for case in import_module(f"{cases.__name__}.{module.name}").CASES:
            if not patterns or any(part in case.name or part == module.name for part in patterns):
                yield case


def main(patterns: list[str]) -> None:
    """Time the chosen cases, and print their rows and geometric means."""
    warnings.simplefilter("ignore", ConvergenceWarning)  # the score shows any harm
    warnings.simplefilter("ignore", FutureWarning)
    print(HEADER)
    ratios = defaultdict(list)
    missing = set() if find_spec("sklearnex") else {"sklearnex"}
    for case in select_cases(patterns):
        for name, data, ours, peer in iterate_comparisons(case, missing):
            size = classify_size(data[0], case.pairwise)
            standard = peer.package == "sklearn"
            is_as_accurate = ours.score is None or ours.score >= peer.score - MARGIN
            with_intel = standard and not case.control and "sklearnex" not in missing
            intel = measure_intelex(case, data) if with_intel else None
            if is_as_accurate and not case.control:
                group = "scikit-learn" if standard else "the other peers"
                ratios[group, size] += compute_speedups(ours, peer, case)
                if intel:
                    ratios["scikit-learn-intelex", size] += compute_speedups(ours, intel, case)
            fit = [format_milliseconds(ours.fit), f"{peer.fit / ours.fit:.1f}"]
            has_memory_figures = size == "large" and case.has_fit and memory.AVAILABLE
            peaks = [
                measure_megabytes(side, *data[:2]) for side in (ours, peer) if has_memory_figures
            ]
            cells = [
                *(case.name + " †" * (not is_as_accurate), name, size[0].upper()),
                "" if standard else peer.package,
                *(fit if case.has_fit else ["", ""]),
                *(format_milliseconds(ours.predict), f"{peer.predict / ours.predict:.1f}"),
                ", ".join(f"{r:.1f}" for r in compute_speedups(ours, intel, case)) if intel else "",
                "{:.0f} ({:.0f})".format(*peaks) if has_memory_figures else "",
                "" if ours.score is None else f"{ours.score:.3f} ({peer.score:.3f})",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)
    print(KEY)
    for package in sorted(missing):
        print(f"- Skipped {package}, which is not installed: pip install -e '.[bench]'")
    for (group, size), values in sorted(ratios.items()):
        mean = geometric_mean(values)
        behind = sum(value < 1 for value in values)
        print(
            f"- Against {group}, {size}: {mean:.1f} times as fast "
            f"(geometric mean of {len(values)} timings; slower in {behind})."
        )
    if not patterns:
        sampling.main()
        startup.main()


if __name__ == "__main__":
    main(sys.argv[1:])
