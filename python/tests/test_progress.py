"""What the user hears of a job that will take very long."""

import warnings

import numpy as np
import pytest
import simgraph


def test_a_job_of_hours_warns_at_the_callers_line():
    ends = np.random.default_rng(3).integers(0, 300_000, (2, 900_000))
    model = simgraph.Model(simgraph.Graph.from_ids(*ends), "pagerank:solver=iterative")

    def stop(message, category, filename, *_):
        raise RuntimeError(category, filename, str(message))

    with simgraph.configure(threads=1), warnings.catch_warnings():
        warnings.simplefilter("always")
        warnings.showwarning = stop
        with pytest.raises(RuntimeError) as caught:
            model.top_k()
    category, filename, message = caught.value.args
    assert (category, filename) == (simgraph.SlowJobWarning, __file__)
    assert message.startswith("this job needs about") and "epsilon=1e-5" in message
