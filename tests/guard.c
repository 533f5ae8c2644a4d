/*
 * This file is part of FFmpeg.
 *
 * FFmpeg is free software; you can redistribute it and/or
 * modify it under the terms of the GNU Lesser General Public
 * License as published by the Free Software Foundation; either
 * version 2.1 of the License, or (at your option) any later version.
 *
 * FFmpeg is distributed in the hope that it will be useful,
 * but WITHOUT ANY WARRANTY; without even the implied warranty of
 * MERCHANTABILITY or FITNESS FOR A PARTICULAR PURPOSE.  See the GNU
 * Lesser General Public License for more details.
 *
 * You should have received a copy of the GNU Lesser General Public
 * License along with FFmpeg; if not, write to the Free Software
 * Foundation, Inc., 51 Franklin Street, Fifth Floor, Boston, MA 02110-1301 USA
 */

#include <stdlib.h>
#include <string.h>

#include "libavutil/avassert.h"

#include "guard.h"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>

#define GUARD       (256 << 10) ///< bytes on each side: many rows of any picture in the tests
#define ALIGN       16          ///< the most that a shader expects of a buffer
#define MAX_BUFFERS 4096        ///< that are guarded at once, since Linux limits the mappings

/* Each buffer has memory of its own, which is allocated straight after its creation. */
static struct Guarded {
    VkDeviceMemory memory;
    uint8_t       *base;
    size_t         size;   ///< of the memory
    size_t         offset; ///< of the buffer
} guarded[MAX_BUFFERS + 1]; ///< the last stays zero, and stands for those beyond the limit

static FFVulkanFunctions real;
static size_t buffer_size;
static int at_end;

static struct Guarded *find(VkDeviceMemory memory)
{
    int i = 0;

    while (i < MAX_BUFFERS && guarded[i].memory != memory)
        i++;
    return &guarded[i];
}

static void protect(uint8_t *from, int access)
{
    av_assert0(!mprotect(from, GUARD, access));
}

static void set_guards(const struct Guarded *g, int access)
{
    protect(g->base, access);
    protect(g->base + g->size - GUARD, access);
}

static VKAPI_ATTR VkResult VKAPI_CALL create(VkDevice dev, const VkBufferCreateInfo *info,
                                             const VkAllocationCallbacks *host, VkBuffer *buffer)
{
    buffer_size = FFALIGN(info->size, ALIGN);
    return real.CreateBuffer(dev, info, host, buffer);
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice dev, const VkMemoryAllocateInfo *info,
                                               const VkAllocationCallbacks *host,
                                               VkDeviceMemory *memory)
{
    const size_t page           = sysconf(_SC_PAGESIZE);
    const size_t inside         = FFALIGN(buffer_size, page);
    VkMemoryAllocateInfo larger = *info;
    struct Guarded *g           = find(VK_NULL_HANDLE);
    VkResult result;
    void *mapped;

    if (g == guarded + MAX_BUFFERS)
        return real.AllocateMemory(dev, info, host, memory);

    larger.allocationSize = page + GUARD + inside + GUARD;
    if ((result = real.AllocateMemory(dev, &larger, host, memory)) != VK_SUCCESS)
        return result;
    if ((result = real.MapMemory(dev, *memory, 0, VK_WHOLE_SIZE, 0, &mapped)) != VK_SUCCESS) {
        real.FreeMemory(dev, *memory, host);
        *memory = VK_NULL_HANDLE;
        return result;
    }

    const size_t skipped = -(uintptr_t)mapped % page;

    *g = (struct Guarded){
        .memory = *memory,
        .base   = (uint8_t *)mapped + skipped,
        .size   = GUARD + inside + GUARD,
        .offset = skipped + GUARD + (at_end ? inside - buffer_size : 0),
    };

    /* Lavapipe may map a file, and reading ahead in it would fill the guards with zeros. */
    av_assert0(!posix_madvise(g->base, g->size, POSIX_MADV_RANDOM));
    set_guards(g, PROT_NONE);
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL bind_buffer(VkDevice dev, VkBuffer buffer,
                                                  VkDeviceMemory memory, VkDeviceSize offset)
{
    return real.BindBufferMemory(dev, buffer, memory, offset + find(memory)->offset);
}

static VKAPI_ATTR VkResult VKAPI_CALL map(VkDevice dev, VkDeviceMemory memory, VkDeviceSize offset,
                                          VkDeviceSize size, VkMemoryMapFlags flags, void **data)
{
    return real.MapMemory(dev, memory, offset + find(memory)->offset, size, flags, data);
}

static VKAPI_ATTR void VKAPI_CALL release(VkDevice dev, VkDeviceMemory memory,
                                          const VkAllocationCallbacks *host)
{
    if (memory && find(memory)->memory) {
        set_guards(find(memory), PROT_READ | PROT_WRITE);
        find(memory)->memory = VK_NULL_HANDLE;
    }
    real.FreeMemory(dev, memory, host);
}

int guard_buffers(FFVulkanContext *vk)
{
    const char *side = getenv("AVDENOISE_GUARD");

    if (!side || vk->driver_props.driverID != VK_DRIVER_ID_MESA_LLVMPIPE)
        return 0;

    at_end = !strcmp(side, "end");
    av_assert0(at_end || !strcmp(side, "start"));
    if (vk->vkfn.CreateBuffer != create) {
        real                      = vk->vkfn;
        vk->vkfn.CreateBuffer     = create;
        vk->vkfn.AllocateMemory   = allocate;
        vk->vkfn.BindBufferMemory = bind_buffer;
        vk->vkfn.MapMemory        = map;
        vk->vkfn.FreeMemory       = release;
    }
    return 1;
}
#else
int guard_buffers(FFVulkanContext *vk)
{
    return 0;
}
#endif
