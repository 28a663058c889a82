-- docs/postgres.md is the manual. Every function runs with its caller's privileges.
\echo Use "CREATE EXTENSION simgraph" to load this file. \quit

CREATE FUNCTION simgraph_build(
    name text, query text, directed boolean DEFAULT false,
    source_type text DEFAULT NULL, target_type text DEFAULT NULL,
    mirrored text DEFAULT NULL, replace boolean DEFAULT false)
RETURNS bigint AS 'MODULE_PATHNAME', 'pg_simgraph_build' LANGUAGE c;

CREATE FUNCTION simgraph_import(name text, snapshot bytea, replace boolean DEFAULT false)
RETURNS bigint AS 'MODULE_PATHNAME', 'pg_simgraph_import' LANGUAGE c;

CREATE FUNCTION simgraph_prepare(
    graph regclass, measure text DEFAULT NULL,
    source_type text DEFAULT NULL, target_type text DEFAULT NULL)
RETURNS text AS 'MODULE_PATHNAME', 'pg_simgraph_prepare' LANGUAGE c;

CREATE FUNCTION simgraph_import_model(graph regclass, model bytea)
RETURNS text AS 'MODULE_PATHNAME', 'pg_simgraph_import_model' LANGUAGE c;

CREATE FUNCTION simgraph_unprepare(graph regclass, measure text)
RETURNS boolean AS 'MODULE_PATHNAME', 'pg_simgraph_unprepare' LANGUAGE c;

CREATE FUNCTION simgraph_compact(graph regclass)
RETURNS void AS 'MODULE_PATHNAME', 'pg_simgraph_compact' LANGUAGE c;

-- The readers are kept out of parallel workers, each of which would make its own models.

CREATE FUNCTION simgraph_export(graph regclass)
RETURNS bytea AS 'MODULE_PATHNAME', 'pg_simgraph_export' LANGUAGE c STABLE PARALLEL RESTRICTED;

CREATE FUNCTION simgraph_info(
    graph regclass, OUT nodes bigint, OUT edges bigint, OUT directed boolean,
    OUT weighted boolean, OUT timed boolean, OUT types text[], OUT prepared text[])
AS 'MODULE_PATHNAME', 'pg_simgraph_info' LANGUAGE c STABLE PARALLEL RESTRICTED;

CREATE FUNCTION simgraph_missing_links(
    graph regclass, k bigint DEFAULT 10, measure text DEFAULT NULL,
    source_type text DEFAULT NULL, target_type text DEFAULT NULL)
RETURNS TABLE (source text, target text, score float8, rank bigint)
AS 'MODULE_PATHNAME', 'pg_simgraph_missing_links' LANGUAGE c STABLE PARALLEL RESTRICTED COST 1e6;

CREATE FUNCTION simgraph_memory_used()
RETURNS bigint AS 'MODULE_PATHNAME', 'pg_simgraph_memory_used' LANGUAGE c PARALLEL RESTRICTED;

-- The functions that take keys come in two forms, for bigint and for text, and edits in three.
DO $$
DECLARE
    key text;
    job text;
BEGIN
    FOREACH key IN ARRAY ARRAY['bigint', 'text'] LOOP
        EXECUTE pg_catalog.format($f$
            CREATE FUNCTION simgraph_score(
                graph regclass, source %1$s, target %1$s, measure text DEFAULT NULL,
                source_type text DEFAULT NULL, target_type text DEFAULT NULL)
            RETURNS float8 AS 'MODULE_PATHNAME', 'pg_simgraph_score'
            LANGUAGE c STABLE PARALLEL RESTRICTED COST 100
        $f$, key);

        FOREACH job IN ARRAY ARRAY['similar', 'predict'] LOOP
            EXECUTE pg_catalog.format($f$
                CREATE FUNCTION simgraph_%2$s(
                    graph regclass, source %1$s, k bigint DEFAULT 10, measure text DEFAULT NULL,
                    source_type text DEFAULT NULL, target_type text DEFAULT NULL,
                    targets %1$s[] DEFAULT NULL)
                RETURNS TABLE (target %1$s, score float8, rank bigint)
                AS 'MODULE_PATHNAME', 'pg_simgraph_%2$s'
                LANGUAGE c STABLE PARALLEL RESTRICTED COST 1000 ROWS 10
            $f$, key, job);
        END LOOP;

        FOREACH job IN ARRAY ARRAY['add', 'set', 'remove'] LOOP
            EXECUTE pg_catalog.format($f$
                CREATE FUNCTION simgraph_%2$s_edge(
                    graph regclass, source %1$s, target %1$s, %3$s
                    source_type text DEFAULT NULL, target_type text DEFAULT NULL)
                RETURNS bigint AS 'MODULE_PATHNAME', 'pg_simgraph_%2$s_edge' LANGUAGE c
            $f$, key, job, CASE WHEN job <> 'remove'
                           THEN 'weight float8 DEFAULT NULL, edge_time timestamptz DEFAULT NULL,' END);
        END LOOP;
    END LOOP;

    FOREACH job IN ARRAY ARRAY['add', 'set', 'remove'] LOOP
        EXECUTE pg_catalog.format($f$
            CREATE FUNCTION simgraph_%1$s_edges(
                graph regclass, query text, source_type text DEFAULT NULL,
                target_type text DEFAULT NULL, mirrored text DEFAULT NULL)
            RETURNS bigint AS 'MODULE_PATHNAME', 'pg_simgraph_%1$s_edges' LANGUAGE c
        $f$, job);
    END LOOP;
END
$$;
