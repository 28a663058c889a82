/* Atomic replacement: write a temporary file beside the target, flush it to disk, and rename it.
 *
 * Symbolic links are followed one at a time, so that they stay links even if the file is new. One
 * that leads through an open descriptor, as /dev/stdout does, stops there: the file behind it is
 * not ours to replace, and may be a log that is being added to. */
#include "draft.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, PERMISSIONS = 0777 };

/* The length of a path's folder, with the final slash. */
static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* Whether the target is in a folder of descriptors. If they are ours, the draft takes this one. */
static bool is_descriptor(sg_draft *draft)
{
    char folder[PATH_MAX + 1];
    char real[PATH_MAX];
    size_t length = folder_length(draft->target);
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)length, draft->target);
    if (!realpath(folder, real)) return false;
    const char *name = draft->target + length;
    size_t digits = strspn(name, "0123456789");
    if (digits == 0 || digits > 9 || name[digits]) return false;
    if (!realpath("/dev/fd", folder) || strcmp(folder, real) != 0)
        return strncmp(real, "/proc/", strlen("/proc/")) == 0;
    draft->descriptor = (int)strtol(name, NULL, 10);
    return true;
}

static int name_temporary_file(sg_draft *draft)
{
    struct stat old;
    if (stat(draft->target, &old) == 0 && !S_ISREG(old.st_mode)) return 0;
    uint64_t noise = 0;
    if (getentropy(&noise, sizeof noise)) return errno;
    (void)snprintf(draft->path, sizeof draft->path, "%.*s.simgraph-%016" PRIx64 ".tmp",
                   (int)folder_length(draft->target), draft->target, noise);
    return 0;
}

int sg_draft_plan(sg_draft *draft, const char *path)
{
    *draft = (sg_draft){.descriptor = strcmp(path, "-") == 0 ? STDOUT_FILENO : -1};
    if (draft->descriptor >= 0) return 0;
    char link[PATH_MAX];
    size_t length = strlen(path);
    for (int hops = 0; hops < MOST_LINKS; hops++) {
        size_t kept = path[0] == '/' ? 0 : folder_length(draft->target);
        if (kept + length >= PATH_MAX) return ENAMETOOLONG;
        memcpy(draft->target + kept, path, length);
        draft->target[kept + length] = '\0';
        if (is_descriptor(draft)) return 0;
        ssize_t found = readlink(draft->target, link, sizeof link);
        if (found <= 0) return name_temporary_file(draft);
        path = link;
        length = (size_t)found;
    }
    return ELOOP;
}

static int open_file(sg_draft *draft, const char *path, int flags, mode_t mode)
{
    draft->descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY | flags, mode);
    draft->opened = draft->descriptor >= 0;
    return draft->opened ? 0 : errno;
}

int sg_draft_open(sg_draft *draft)
{
    if (draft->descriptor >= 0) return 0;
    if (!draft->path[0]) return open_file(draft, draft->target, O_APPEND, 0);
    struct stat old;
    bool exists = stat(draft->target, &old) == 0;
    /* A read-only file stays as it is. */
    if (exists ? faccessat(AT_FDCWD, draft->target, W_OK, AT_EACCESS) : errno != ENOENT)
        return errno;
    int error = open_file(draft, draft->path, O_CREAT | O_EXCL, exists ? 0600 : 0666);
    if (error || !exists) return error;

    /* The old group's rights must not pass to another group. */
    bool same_group = fchown(draft->descriptor, old.st_uid, old.st_gid) == 0 ||
                      fchown(draft->descriptor, (uid_t)-1, old.st_gid) == 0;
    mode_t mode = old.st_mode & PERMISSIONS & (same_group ? PERMISSIONS : ~(mode_t)S_IRWXG);
    fchmod(draft->descriptor, mode); /* some file systems have no modes, and 0600 is safe */
    return 0;
}

int sg_draft_write(const sg_draft *draft, const void *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        ssize_t written = write(draft->descriptor, (const char *)bytes + done, count - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN) /* whoever opened the pipe left it non-blocking */
            poll(&(struct pollfd){.fd = draft->descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

int sg_draft_close(sg_draft *draft, bool keep)
{
    if (!draft->opened) return 0;
    draft->opened = false;
    bool replaces = draft->path[0];
    int error = keep && replaces && fsync(draft->descriptor) ? errno : 0;
    if (close(draft->descriptor) && keep && !error) error = errno;
    if (keep && replaces && !error && rename(draft->path, draft->target)) error = errno;
    if (replaces && (error || !keep)) unlink(draft->path);
    return error;
}
