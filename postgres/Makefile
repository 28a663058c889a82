# The PostgreSQL extension, built by PGXS against an installed libsimgraph. See docs/postgres.md.
PG_CONFIG ?= pg_config
PKG_CONFIG ?= pkg-config
here := $(dir $(firstword $(MAKEFILE_LIST)))

EXTENSION = simgraph
MODULE_big = simgraph
DATA = simgraph--1.1.sql
OBJS = $(patsubst %.c,%.o,$(notdir $(wildcard $(here)*.c $(here)../examples/sql/*.c)))
vpath %.c $(here)../examples/sql

PG_CPPFLAGS = -I$(here)../examples $(shell $(PKG_CONFIG) --cflags simgraph)
PG_CFLAGS = -Wno-declaration-after-statement
# The server does not see the builder's LD_LIBRARY_PATH, so the module names the library's folder.
SHLIB_LINK = $(shell $(PKG_CONFIG) --libs simgraph) \
	-Wl,-rpath,$(abspath $(shell $(PKG_CONFIG) --variable=libdir simgraph))

# The work is done in the library, so bitcode would give the server's JIT nothing to inline.
override with_llvm = no

PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

$(OBJS): $(wildcard $(here)*.h $(here)../examples/sql/*.h)
