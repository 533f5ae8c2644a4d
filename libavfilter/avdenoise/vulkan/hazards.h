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

/**
 * @file
 * Decides from what each command reads and writes whether it needs a barrier.
 */

#ifndef AVFILTER_AVDENOISE_VULKAN_HAZARDS_H
#define AVFILTER_AVDENOISE_VULKAN_HAZARDS_H

#define AVDN_MAX_USES 128

/**
 * The parts of a buffer are the bits of a mask. Those who use the buffer agree
 * on what they stand for; in a picture, they are its planes.
 */
#define AVDN_WHOLE (~0u)

/** Which parts of which buffers are read and written. */
typedef struct AvdnUses {
    int count;
    struct AvdnUse {
        const void *buffer;
        unsigned    read;
        unsigned    written;
    } list[AVDN_MAX_USES];
} AvdnUses;

/** Zero it to start. */
typedef struct AvdnHazards {
    AvdnUses running; ///< by the commands since the last barrier
    AvdnUses next;    ///< by the next command
} AvdnHazards;

/** Adds to what the next command uses. */
void ff_avdn_hazards_declare(AvdnHazards *hazards, const void *buffer,
                             unsigned read, unsigned written);

/** Counts the next command as running. Returns whether a barrier must come before it. */
int ff_avdn_hazards_start(AvdnHazards *hazards);

#endif /* AVFILTER_AVDENOISE_VULKAN_HAZARDS_H */
