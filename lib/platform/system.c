/* Single calls that systems spell differently, or lack. */
#include "platform/platform.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

void sg_prefer_huge_pages(void *block, size_t size)
{
#if SG_LINUX
    enum { PAGE = 4096, HUGE_PAGE = 2 << 20 };
    size_t lead = (uintptr_t)block % PAGE;
    if (size >= HUGE_PAGE) madvise((char *)block - lead, size + lead, MADV_HUGEPAGE);
#else
    (void)block;
    (void)size;
#endif
}

sg_system_message sg_system_message_of(int error)
{
    sg_system_message message = {"unknown error"};
#ifdef __GLIBC__ /* which returns the text, and may leave the buffer alone */
    char buffer[sizeof message.text];
    snprintf(message.text, sizeof message.text, "%s", strerror_r(error, buffer, sizeof buffer));
#else
    strerror_r(error, message.text, sizeof message.text);
#endif
    return message;
}
