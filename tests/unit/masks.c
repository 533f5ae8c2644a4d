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

#include "masks.h"

uint8_t *alloc_mask(void)
{
    return bench_alloc(bench.plan.samples);
}

static uint8_t *row_of(AvdnMask *cells, int at, int board)
{
    const int stride = bench.plan.stride, x = at % stride, y = at / stride;
    AvdnMask *cell   = &cells[y / AVDN_CELL * (stride / AVDN_CELL) + x / AVDN_CELL];

    return (uint8_t *)cell->boards[board] + y % AVDN_CELL;
}

void put_mask(AvdnPicture *picture, const uint8_t *mask)
{
    const size_t size = ff_avdn_cell_count(&bench.plan) * sizeof(AvdnMask);
    AvdnMask *cells   = bench_alloc(size);

    for (int at = 0; at < bench.plan.samples; at++)
        for (int board = 0; board < AVDN_MASK_BOARDS; board++)
            *row_of(cells, at, board) |= (mask[at] >> board & 1) << at % AVDN_CELL;
    bench_upload(picture->buffers[AVDN_MASK], cells, size);
}

uint8_t *get_mask(const AvdnPicture *picture)
{
    AvdnMask *cells = bench_download(picture->buffers[AVDN_MASK]);
    uint8_t *mask   = alloc_mask();

    for (int at = 0; at < bench.plan.samples; at++)
        for (int board = 0; board < AVDN_MASK_BOARDS; board++)
            mask[at] |= (*row_of(cells, at, board) >> at % AVDN_CELL & 1) << board;
    return mask;
}

int luma_under(int plane, int x, int y)
{
    return sample_at(0, x << plane_shift(plane, 0), y << plane_shift(plane, 1));
}

int in_graphics(const uint8_t *mask, int plane, int x, int y)
{
    const int own = mask[sample_at(plane, x, y)];

    return own & BAR || own & mask[luma_under(plane, x, y)] & CLEAN;
}
