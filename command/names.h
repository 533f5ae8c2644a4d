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
 * The parts of file names, and the names of numbered images.
 */

#ifndef COMMAND_NAMES_H
#define COMMAND_NAMES_H

/** A name such as scan/%06d.dpx. */
typedef struct Numbered {
    const char *before, *after;
    int         digits;
} Numbered;

const char *name_base(const char *path);
const char *name_folder(const char *path);
const char *name_join(const char *folder, const char *name);

/** Returns what follows the last dot, or "". */
const char *name_extension(const char *path);

int name_is_image(const char *path);

/** Returns the URL under which FFmpeg takes a path for nothing else. "-" is not special. */
const char *name_url(const char *path);

/**
 * Returns whether the name is that of numbered images. No letter may follow
 * the number, so that 50%done.png is a plain name.
 */
int numbered_parse(Numbered *numbered, const char *path);

const char *numbered_name(const Numbered *numbered, int number);

/** Returns the URL for FFmpeg's image2, in which no other "%" is special. */
const char *numbered_url(const Numbered *numbered);

#endif /* COMMAND_NAMES_H */
