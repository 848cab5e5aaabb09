"""Does the simulator order methods as real readers do?"""

import json
from pathlib import Path
from typing import Any

from papertide.bench.measures import correlations, mean
from papertide.bench.methods import OURS
from papertide.bench.replay import NDCG
from papertide.bench.simulation.logs import METRICS
from papertide.core.errors import InputError
from papertide.core.files import read_text

_COMPARED = ("RecommendationScore", "gNDCG@20", "SelectedNDCG@20")


def validity_report(results: Path, replay: Path) -> dict[str, Any]:
    """`results` is the folder of `bench run`; `replay` is the JSON of `bench replay`."""
    try:
        real = json.loads(read_text(replay))
        runs = {
            path.parent.name: json.loads(read_text(path)) for path in results.glob(f"*/{METRICS}")
        }
        methods = {
            name: {NDCG: scores[NDCG]} | {each: runs[name][each] for each in _COMPARED}
            for name, scores in real["methods"].items()
            if name in runs
        }
        if len(methods) < 3:
            raise InputError(
                "A rank correlation needs three methods that both benchmarks have run."
            )
        name = OURS if OURS in methods else next(iter(methods))
        picks = {
            "simulated selections": runs[name]["selections_a_day"],
            "real selections": mean(
                r["selections_a_day"] for r in real["methods"][name]["readers"].values()
            ),
            "real picks, shown or not": mean(
                each["picks_a_day"] for each in real["readers"].values()
            ),
        }
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{replay} must be the output of `bench replay --json`, "
            f"and {results} the folder of `bench run`."
        ) from error
    real_scores = [each[NDCG] for each in methods.values()]
    return {
        "methods": methods,
        "correlation": {
            each: correlations([m[each] for m in methods.values()], real_scores)
            for each in _COMPARED
        },
        "picks_a_day": picks,
    }
