"""Preparing a model, saving it and reading it back."""

import io
import os
from collections.abc import Callable
from typing import Any, BinaryIO, Self

from ._context import call, create
from ._convert import Struct
from ._files import Path, path_text, read_all, sink
from ._graph import Graph, GraphUser
from ._native import lib


class Savable(GraphUser):
    """The part of `Model` that deals with its heavy work."""

    # Makes the model again from a graph and a measure, as long as it has not been prepared.
    _recipe: tuple[Callable[..., Any], str] | None = None

    def prepare(self) -> Self:
        """Does now the heavy work that queries would otherwise meet, and returns the model."""
        model, _graph = self._parts()
        call(lib.simgraph_model_prepare, model)
        self._recipe = None
        return self

    def write(self, file: Path | BinaryIO) -> None:
        """Prepares the model and saves it, without its graph. A file is replaced in one step."""
        model, _graph = self._parts()
        if hasattr(file, "write"):
            call(lib.simgraph_model_write_to, model, lib.take_bytes, sink(file))
            if hasattr(file, "flush"):
                file.flush()
        else:
            call(lib.simgraph_model_write, model, path_text(file))
        self._recipe = None

    @classmethod
    def read(
        cls, graph: Graph, file: Path | BinaryIO, *, later_graph: bool = False, map: bool = False
    ) -> Self:
        """Opens a saved model of this graph.

        later_graph: accept another graph. The model keeps its measure, its parameters and any
            network that it trained, and computes the rest anew.
        map: use the file in place, so that processes share its memory. It must not be changed in
            place while the model lives.
        """
        model = cls.__new__(cls)
        GraphUser.__init__(model, graph)
        options = Struct(
            "simgraph_model_read_options", later_graph=bool(later_graph), map=bool(map)
        )
        source: tuple[object, ...]
        if isinstance(file, str | os.PathLike):
            function, source = lib.simgraph_model_read, (path_text(file),)
        else:
            data = read_all(file)
            function, source = lib.simgraph_model_read_memory, (data, len(data))
        model._handle = create("model", function, model._graph._handle, *source, options)
        return model

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the graph, and the saved model if it is prepared, or else its measure."""
        if self._recipe:
            make, measure = self._recipe
            return make, (self.graph, measure)
        saved = io.BytesIO()
        self.write(saved)
        return self.read, (self.graph, io.BytesIO(saved.getvalue()))
