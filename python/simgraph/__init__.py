"""Which nodes of a graph are alike, and which links are missing?

    simgraph.predict("coauthors.csv", k=10).to_pandas()

A graph and a measure make a model, and every model answers the same queries:

    model = simgraph.Model(simgraph.Graph.read("coauthors.csv"), "ra")
    model.top_k(10, exclude_links=True).to_pandas()
"""

from ._builder import Builder, ReadOptions
from ._catalog import Measure, Parameter, measure, measures
from ._cluster import Clustering
from ._context import SlowJobWarning, configure, memory_used
from ._convert import string as _string
from ._define import define
from ._edit import Edits
from ._errors import (
    AccuracyError,
    ArgumentError,
    Error,
    FileError,
    InputError,
    LimitError,
    NotFoundError,
    OutOfMemoryError,
    UnsupportedError,
)
from ._evaluate import Evaluation, Result, Tuning, evaluate, features, tune
from ._graph import DegreeStatistics, Graph
from ._labels import Ids
from ._model import Model, Signal
from ._native import lib as _lib
from ._predict import Predictions, predict
from ._project import project
from ._ranking import Filter, Query
from ._split import Split, SplitWarning
from ._table import Table

__version__ = _string(_lib.simgraph_version())

__all__ = [
    "AccuracyError",
    "ArgumentError",
    "Builder",
    "Clustering",
    "DegreeStatistics",
    "Edits",
    "Error",
    "Evaluation",
    "FileError",
    "Filter",
    "Graph",
    "Ids",
    "InputError",
    "LimitError",
    "Measure",
    "Model",
    "NotFoundError",
    "OutOfMemoryError",
    "Parameter",
    "Predictions",
    "Query",
    "ReadOptions",
    "Result",
    "Signal",
    "SlowJobWarning",
    "Split",
    "SplitWarning",
    "Table",
    "Tuning",
    "UnsupportedError",
    "configure",
    "define",
    "evaluate",
    "features",
    "measure",
    "measures",
    "memory_used",
    "project",
    "predict",
    "tune",
]
