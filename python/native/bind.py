"""Writes the C source of simgraph._native: `bind.py OUTPUT HEADER...`.

cffi reads the declarations from the headers themselves, so no struct or signature is written twice.
Each generated call checks the types and ranges of its arguments and releases the GIL.
"""

import re
import sys
from graphlib import TopologicalSorter
from pathlib import Path

from cffi import FFI

CALLBACKS = """
extern "Python" bool hear_progress(void *user, const char *stage, double fraction);
extern "Python" simgraph_status train_outside(
    void *user, const simgraph_graph *training, uint32_t fold, simgraph_outside_scores *scores);
extern "Python" simgraph_status fetch_outside_rows(
    void *user, uint32_t count, const simgraph_node *sources, double *scores);
extern "Python" void score_defined(void *user, uint32_t count, const double *overlaps,
    const double *source_sizes, const double *target_sizes, double *scores);
extern "Python" bool take_bytes(void *user, const void *bytes, size_t count);
"""


def declarations(header: str) -> str:
    """Leaves what cffi parses: plain C, and numeric constants whose values the compiler gives."""
    constants = re.findall(r"^#define (SIMGRAPH_\w+) (?:\d|UINT)", header, re.MULTILINE)
    header = re.sub(r"#ifdef __cplusplus.*?#endif", "", header, flags=re.DOTALL)
    header = re.sub(r"^#.*|SIMGRAPH_API", "", header, flags=re.MULTILINE)
    return header + "".join(f"#define {name} ...\n" for name in constants)


def main(output: str, *paths: str) -> None:
    headers = {Path(path).name: Path(path).read_text(encoding="utf-8") for path in paths}
    includes = {name: re.findall(r"#include <simgraph/(.*)>", headers[name]) for name in headers}
    ffi = FFI()
    for name in TopologicalSorter(includes).static_order():
        ffi.cdef(declarations(headers[name]))
    ffi.cdef(CALLBACKS)
    ffi.set_source("simgraph._native", "".join(f'#include "{path}"\n' for path in paths))
    ffi.emit_c_code(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
