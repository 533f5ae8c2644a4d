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
 * Sorts commands into tiers by what they read and write. Those of one tier may
 * run side by side, and a barrier goes between two tiers.
 */

#ifndef AVFILTER_AVDENOISE_VULKAN_HAZARDS_H
#define AVFILTER_AVDENOISE_VULKAN_HAZARDS_H

#include <stdint.h>

#define AVDN_MAX_USES    128 ///< buffers of one command
#define AVDN_MAX_TRACKED 384 ///< buffers of all commands

/**
 * The parts of a buffer are the bits of a mask. Those who use the buffer agree
 * on what they stand for; in a picture, they are its planes.
 */
#define AVDN_PARTS 8
#define AVDN_WHOLE ((1u << AVDN_PARTS) - 1)

/** Zero it to start. */
typedef struct AvdnHazards {
    struct AvdnUse {
        const void *buffer;
        unsigned    read;
        unsigned    written;
    } uses[AVDN_MAX_USES]; ///< of the next command
    int nb_uses;

    /* The first tiers in which each part may be read, and written. */
    struct AvdnTracked {
        const void *buffer;
        uint16_t    readable[AVDN_PARTS];
        uint16_t    writable[AVDN_PARTS];
    } tracked[AVDN_MAX_TRACKED];
    int nb_tracked;
} AvdnHazards;

/** Adds to what the next command uses. */
void ff_avdn_hazards_declare(AvdnHazards *hazards, const void *buffer,
                             unsigned read, unsigned written);

/** If so, a command with so many uses cannot be placed before ff_avdn_hazards_reset(). */
static inline int ff_avdn_hazards_full(const AvdnHazards *hazards, int count)
{
    return hazards->nb_tracked + count > AVDN_MAX_TRACKED;
}

/**
 * Puts a command in the first tier, from earliest on, that comes after every command that it
 * conflicts with, and returns that tier. Conflicts are mutual, so time may run either way.
 */
int ff_avdn_hazards_place(AvdnHazards *hazards, const struct AvdnUse *uses, int count,
                          int earliest);

/** Forgets all that was placed so far. */
static inline void ff_avdn_hazards_reset(AvdnHazards *hazards)
{
    hazards->nb_tracked = 0;
}

#endif /* AVFILTER_AVDENOISE_VULKAN_HAZARDS_H */
