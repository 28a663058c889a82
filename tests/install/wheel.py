"""Uses an installed wheel, and the parts of it that rest on zlib and Expat.

The argument names vector instructions that the processor has, which the wheel must detect.
"""

import sys
from pathlib import Path

import simgraph

square = simgraph.Graph.from_edges(["ann", "bob", "cy", "di"], ["bob", "cy", "di", "ann"])
square.write("square.graphml.gz")
assert Path("square.graphml.gz").read_bytes().startswith(b"\x1f\x8b")
graph = simgraph.Graph.read("square.graphml.gz")

# Opposite corners share two neighbours of degree 2, and have resistance 1.
assert simgraph.Model(graph, "ra").score("ann", "cy") == 1
assert abs(simgraph.Model(graph, "commute").score("ann", "cy") - 8) < 1e-6

with simgraph.configure(instructions=sys.argv[1]):
    assert simgraph.Model(graph, "cn").score("ann", "cy") == 2
