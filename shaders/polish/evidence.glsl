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

/* The evidence of a quad, as the first and the last layer of the network read it. */

POINTER(Figures, AvdnFigures, 16);

/* The network sees clues in this many of their units, and no smaller ones. */
const float UNITS    = 4.0;
const float MIN_UNIT = 1.0 / 1024.0;

/* Bounds what the network is given, far above what it learnt from. */
const float MAX_FEATURE = 16.0;

struct Evidence {
    vec4 luma[AVDN_CLUES];
    vec2 chroma[AVDN_CLUES];
    vec3 level;
};

vec4 unpack4(uvec2 bits)
{
    return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y));
}

Evidence load_evidence(AvdnAddress evidence, int quad, int quads)
{
    Evidence e;

    UNROLLED(clue, AVDN_CLUES) {
        int chroma     = AVDN_EVIDENCE_CHROMA + clue;
        e.luma[clue]   = unpack4(Pairs(evidence).v[clue * quads + quad]);
        e.chroma[clue] = unpackHalf2x16(Words(evidence).v[chroma * quads + quad]);
    }
    e.level = unpack4(Pairs(evidence).v[AVDN_EVIDENCE_LEVEL * quads + quad]).xyz;
    return e;
}

/* What the clues of luma and of chroma are divided by. */
vec2 clue_scales(AvdnAddress figures)
{
    return UNITS * (vec2(Figures(figures).v.units[0], Figures(figures).v.units[1]) + MIN_UNIT);
}

/* Leaves small values as they are, and takes large ones toward their root. */
vec4 compress(vec4 x)
{
    return clamp(x * inversesqrt(1.0 + 0.5 * abs(x)), -MAX_FEATURE, MAX_FEATURE);
}
