/* A part's file is named after its database, table and stamp, and lies among the server's temporary
 * files, which backups skip and a restart removes. It is only a copy, and appears under its name
 * only once it is whole. Removing it harms nobody: those who have mapped it keep their memory, and
 * the next reader writes it again. So no lock is needed. */
#include "mapping.h"

#include <miscadmin.h>
#include <storage/fd.h>
#include <unistd.h>
#include <utils/builtins.h>
#include <utils/syscache.h>
#include <utils/wait_event.h>

#define PREFIX PG_TEMP_FILE_PREFIX ".simgraph."

static char *file_name(Oid table, const stored_piece *piece)
{
    Datum stamp = DirectFunctionCall1(uuid_out, UUIDPGetDatum(&piece->stamp));
    return psprintf(PREFIX "%u.%u.%s", MyDatabaseId, table, DatumGetCString(stamp));
}

/* Whether a file copies a dropped graph, or a part that `table` no longer has among `parts`. */
static bool is_stale(const char *name, Oid table, List *parts)
{
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0) return false;
    char *rest;
    Oid its_database = (Oid)strtoul(name + strlen(PREFIX), &rest, 10);
    Oid its_table = *rest ? (Oid)strtoul(rest + 1, NULL, 10) : InvalidOid;
    if (its_database != MyDatabaseId)
        return !SearchSysCacheExists1(DATABASEOID, ObjectIdGetDatum(its_database));
    if (its_table != table) return !SearchSysCacheExists1(RELOID, ObjectIdGetDatum(its_table));
    for (int i = 0; i < list_length(parts); i++)
        if (strcmp(name, file_name(table, list_nth(parts, i))) == 0) return false;
    return true;
}

static void remove_stale_files(const char *folder, Oid table)
{
    List *parts = list_concat(storage_read(table, PART_SNAPSHOT, NULL),
                              storage_read(table, PART_MODEL, NULL));
    DIR *listing = AllocateDir(folder);
    for (struct dirent *entry; (entry = ReadDir(listing, folder));)
        if (is_stale(entry->d_name, table, parts)) unlink(psprintf("%s/%s", folder, entry->d_name));
    FreeDir(listing);
}

static void write_pieces(File file, List *pieces)
{
    off_t offset = 0;
    for (int i = 0; i < list_length(pieces); i++) {
        CHECK_FOR_INTERRUPTS();
        bytea *bytes = DatumGetByteaPCopy(((const stored_piece *)list_nth(pieces, i))->bytes);
        int size = (int)VARSIZE(bytes) - VARHDRSZ;
        if (FileWrite(file, VARDATA(bytes), size, offset, WAIT_EVENT_BUFFILE_WRITE) != size)
            ereport(ERROR, errcode_for_file_access(),
                    errmsg("could not write to file \"%s\": %m", FilePathName(file)));
        offset += size;
        pfree(bytes);
    }
}

void mapping_open(Oid table, List *pieces, file_opener open_file, const void *user, holder *opened)
{
    char folder[MAXPGPATH];
    TempTablespacePath(folder, MyDatabaseTableSpace);
    const char *path = psprintf("%s/%s", folder, file_name(table, linitial(pieces)));
    simgraph_status status = open_file(path, user, opened);
    if (status != SIMGRAPH_ERROR_IO && status != SIMGRAPH_ERROR_INPUT) {
        if (host_should_retry(status)) host_check(open_file(path, user, opened));
        return;
    }

    /* Unlike a transaction's own temporary file, this kind is always made in `folder`. */
    File draft = OpenTemporaryFile(true);
    PG_TRY();
    {
        remove_stale_files(folder, table);
        write_pieces(draft, pieces);
        HOST_CALL(open_file(FilePathName(draft), user, opened));
        if (status == SIMGRAPH_ERROR_INPUT) unlink(path);
        if (link(FilePathName(draft), path) != 0 && errno != EEXIST)
            ereport(LOG, errcode_for_file_access(),
                    errmsg("could not share file \"%s\": %m", path));
    }
    PG_FINALLY();
    {
        FileClose(draft);
    }
    PG_END_TRY();
}
