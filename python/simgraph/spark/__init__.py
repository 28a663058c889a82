"""Top-k matches and pair scores on a Spark cluster: a DataFrame of edges in, a DataFrame out.

`edges` has the columns source and target, both integers or both strings, and may have weight. With
types, a result has the columns source_type and target_type too. The results are those of one
machine with the nodes numbered type by type, in sorted order of label.
"""

from typing import Unpack

from pyspark.sql import DataFrame

from .._convert import whole
from . import _blocks, _snapshot
from ._job import Job, Options, checked_pairs

__all__ = ["Options", "score_pairs", "top_k"]


def top_k(
    edges: DataFrame,
    measure: str,
    k: int = 10,
    *,
    exclude_links: bool = False,
    **options: Unpack[Options],
) -> DataFrame:
    """The k best matches of every node: source, target, score, and rank from 1."""
    k = whole("k", k, bits=31)
    edges, job = Job.plan(edges, measure, options)
    rank = _snapshot.top_k if job.blocks == 1 else _blocks.top_k
    return rank(edges, job, k, exclude_links)


def score_pairs(
    edges: DataFrame, pairs: DataFrame, measure: str, **options: Unpack[Options]
) -> DataFrame:
    """The source, target and score of each row of `pairs`."""
    edges, job = Job.plan(edges, measure, options)
    score = _snapshot.score_pairs if job.blocks == 1 else _blocks.score_pairs
    return score(edges, job, checked_pairs(pairs, job, options.get("types")))
