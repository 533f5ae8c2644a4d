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
 * Makes one of the filter's allocations or Vulkan calls fail.
 */

#ifndef TESTS_FILTER_INJECT_H
#define TESTS_FILTER_INJECT_H

/** Starts what the filter calls in place of a function, which must be in tests/wraps.txt. */
#define WRAP(type, name, ...)        \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

/** Makes the call of this number fail, counted from 1 and from now; 0 for none. */
void inject_at(int number);

/** The name of the call that has failed since, or NULL. */
const char *injected(void);

/** Counts a call, and says whether it is to fail. */
int inject(const char *name);

/** Makes each transfer of a frame by the filter fail with this error; 0 for none. */
void inject_transfer_error(int err);

/** Fills each buffer that the filter allocates from now on with this byte; -1 for none. */
void inject_litter(int byte);

#endif /* TESTS_FILTER_INJECT_H */
