"""Graphs with times, from each kind of column."""

import datetime
import io
import pickle

import duckdb
import numpy as np
import pandas
import polars
import pyarrow
import pytest
from simgraph import ArgumentError, Builder, Graph, InputError

TEXTS = ["2024-03-01T00:00:00", "1969-12-31T23:59:58.500", "2024-03-02T12:30:05.250"]
DATES = np.array(TEXTS, "datetime64[us]")
ZONED = pandas.Series(DATES).dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
COLUMNS = {
    "numpy": DATES,
    "nanoseconds": DATES.astype("datetime64[ns]"),
    "text": TEXTS,
    "datetimes": DATES.tolist(),
    "scalars": list(DATES),
    "pandas with a zone": ZONED,
    "timestamps": list(ZONED),
    "arrow with a zone": pyarrow.array(ZONED),
    "pandas of arrow": pandas.arrays.ArrowExtensionArray(pyarrow.array(ZONED)),
    "polars with a zone": polars.from_pandas(ZONED),
}


@pytest.mark.parametrize("times", COLUMNS.values(), ids=COLUMNS)
def test_dates(times):
    graph = Graph.from_table({"source": [0, 1, 2], "target": [1, 2, 3], "at": times}, time="at")
    for each in graph, Graph.from_ids([0, 1, 2], [1, 2, 3], times=times):
        assert np.array_equal(each.events()["time"], DATES)
        assert each.time_range == (DATES[1], DATES[2])
    for cut in "2024-03-02", datetime.date(2024, 3, 2), DATES[2], ZONED[2]:
        assert list(graph.before(cut).edges()) == [(0, 1), (1, 2)]


def test_days_and_months():
    days = duckdb.sql("SELECT 'a' AS source, 'b' AS target, DATE '2024-03-01' AS day")
    assert Graph.from_table(days, time="day").time_range[0] == DATES[0]
    assert (
        Graph.from_ids([0], [1], times=DATES[:1].astype("datetime64[M]")).time_range[0] == DATES[0]
    )


def test_numbers_and_repeats():
    built = Graph.from_edges(list("aab"), list("bbc"), [2, 3, 1], times=[7, 5, 6.5])
    for graph in built, pickle.loads(pickle.dumps(built)):
        assert graph.time_range == (5, 7)
        assert list(graph.events()) == [("a", "b", 5, 3), ("a", "b", 7, 2), ("b", "c", 6.5, 1)]
        assert list(graph.before(7).edges()) == [("a", "b", 3), ("b", "c", 1)]
    read = Graph.read(io.BytesIO(b"source,target,year\na,b,2001\nb,c,1999\n"), time="year")
    assert read.time_range == (1999, 2001)


def test_edges_without_a_time(square):
    assert square.time_range is None
    with pytest.raises(ArgumentError, match="no times"):
        square.events()
    builder = Builder().add_edges(["a"], ["b"], times=DATES[:1]).add_edges(["b"], ["c"])
    assert np.isnat(Graph.build(builder).events()["time"]).tolist() == [False, True]


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        (np.array(["NaT", "2020"], "datetime64[s]"), "null"),
        (pandas.Series([None, ZONED[0]], dtype=ZONED.dtype), "null"),
        ([None, 1], "null"),
        ([np.nan, 1], "(?i)nan"),
        (["2024-03-01", "5"], "both dates and plain numbers"),
        (["2024-03-01", "03/04/2024"], "03/04/2024"),
    ],
)
def test_bad_times_name_their_cause(times, cause):
    with pytest.raises(InputError, match=cause):
        Graph.from_ids([0, 1], [1, 2], times=times)
