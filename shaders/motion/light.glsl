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

/*
 * How the light of a match differs from that of its block, as a signed byte. Most of it is
 * the gain on contrast. Its last bit says that the noise has that gain too, as in a fade;
 * under a lamp that changes, it has not. 0 is the same light.
 */

int pack_light(float octaves, bool fades)
{
    int steps = int(roundEven(AVDN_LIGHT_STEPS * octaves));

    return steps == 0 ? 0 : 2 * steps + int(fades);
}

float light_octaves(int light)
{
    return float(light >> 1) / AVDN_LIGHT_STEPS;
}

/* Those that the noise has too. */
float faded_octaves(int light)
{
    return light_octaves(light) * (light & 1);
}
