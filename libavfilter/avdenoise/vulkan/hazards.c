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

#include "libavutil/avassert.h"

#include "hazards.h"

/* Returns the count if the buffer is not listed. */
static int find(const AvdnUses *uses, const void *buffer)
{
    int i = 0;

    while (i < uses->count && uses->list[i].buffer != buffer)
        i++;
    return i;
}

static void add(AvdnUses *uses, struct AvdnUse use)
{
    const int i = find(uses, use.buffer);

    if (i < uses->count) {
        uses->list[i].read    |= use.read;
        uses->list[i].written |= use.written;
    } else {
        av_assert0(uses->count < AVDN_MAX_USES);
        uses->list[uses->count++] = use;
    }
}

static int conflicts(const AvdnUses *running, struct AvdnUse use)
{
    const int i = find(running, use.buffer);

    return i < running->count && (running->list[i].written & (use.read | use.written) ||
                                  running->list[i].read & use.written);
}

void ff_avdn_hazards_declare(AvdnHazards *hazards, const void *buffer,
                             unsigned read, unsigned written)
{
    add(&hazards->next, (struct AvdnUse) { .buffer = buffer, .read = read, .written = written });
}

int ff_avdn_hazards_start(AvdnHazards *hazards)
{
    AvdnUses *running = &hazards->running;
    AvdnUses *next    = &hazards->next;
    int barrier       = running->count + next->count > AVDN_MAX_USES;

    for (int i = 0; i < next->count; i++)
        barrier |= conflicts(running, next->list[i]);
    if (barrier)
        running->count = 0;

    for (int i = 0; i < next->count; i++)
        add(running, next->list[i]);
    next->count = 0;
    return barrier;
}
