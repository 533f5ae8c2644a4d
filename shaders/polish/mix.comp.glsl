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
 * The last layer of the network. It gives a share of each clue and a correction,
 * and their sum is added to the residual. The correction is in the units of the
 * picture, so where no tile has any clue, nothing changes.
 */

#include "polish_layout.h"

AVDN_STRUCT(AvdnMixArgs) {
    AvdnAddress tensor;
    AvdnAddress evidence;
    AvdnAddress figures;     ///< for the units
    AvdnAddress map;         ///< of the noise
    AvdnAddress weights;     ///< for each plane of outputs, a matrix for each of the tensor
    AvdnAddress biases;
    AvdnAddress residual;    ///< changed in place
    int32_t     nb_planes;   ///< of the tensor
    int32_t     planes;      ///< mask of those of the picture that change
    float       strength[2]; ///< luma, chroma
};

#define MIX_WORKGROUP 32, 4

#ifdef VULKAN

#define ARGS         AvdnMixArgs
#define WORKGROUP    MIX_WORKGROUP
#define DENSE_PLANES AVDN_OUTPUT_PLANES

#include "../common.glsl"
#include "../network/tensor.glsl"
#include "../steer/noise_map.glsl"
#include "dense.glsl"
#include "evidence.glsl"

const ivec2 QUADS          = ivec2(AVDN_QUADS(WIDTH), AVDN_QUADS(HEIGHT));
const ivec2 CHROMA_SAMPLES = ivec2(2) >> CHROMA_SHIFT;

/* A larger change is no noise, whatever lies in the neighbours. */
const float MAX_SIGMAS = 4.0;

/*
 * The network aims at the clean picture whatever the strength. So under 1, its change is
 * scaled as that of the sweep before is. Over 1, it may undo less and less of that sweep's work.
 */
void apply(int plane, ivec2 p, float change)
{
    if ((args.planes >> plane & 1) == 0 || !inside(p, plane_size(plane)))
        return;

    int at         = sample_index(plane, p);
    float strength = args.strength[min(plane, 1)];
    float residual = float(Residuals(args.residual).v[at]);
    float most     = MAX_SIGMAS * noise_sigma(args.map, plane, p);
    float undone   = clamp(change, min(-residual, 0.0), max(-residual, 0.0));
    float excess   = AVDN_STRENGTH_EXCESS(strength);

    change -= undone * (1.0 - 1.0 / (excess * excess));
    change  = clamp(change, -most, most) * AVDN_STRENGTH_SHARE(strength);
    Residuals(args.residual).v[at] =
        float16_t(clamp(residual + change, -AVDN_MAX_RESIDUAL, AVDN_MAX_RESIDUAL));
}

/* The outputs for the samples of a quad. */
struct Quad {
    vec4 luma;
    vec2 chroma;
};

real8 outputs[AVDN_OUTPUT_PLANES];

float output_at(int channel)
{
    return float(AT(outputs[channel / AVDN_CHANNELS], channel % AVDN_CHANNELS));
}

Quad outputs_from(int first)
{
    Quad quad;

    UNROLLED(i, 4)
        quad.luma[i] = output_at(first + i);
    UNROLLED(i, 2)
        quad.chroma[i] = output_at(first + 4 + i);
    return quad;
}

void main()
{
    ivec2 quad = invocation();
    int index  = quad.y * QUADS.x + quad.x;

    load_matrices(args.weights, args.nb_planes);
    if (!inside(2 * quad, plane_size(0)))
        return;

    UNROLLED(i, AVDN_OUTPUT_PLANES)
        outputs[i] = unpack8(Tensor(args.biases).v[i]);
    LOOP(plane, args.nb_planes) {
        real8 values = unpack8(Tensor(args.tensor).v[plane * QUADS.x * QUADS.y + index]);
        UNROLLED(i, AVDN_OUTPUT_PLANES)
            outputs[i] = weigh(outputs[i], values, i * args.nb_planes + plane);
    }

    Quad correction = outputs_from(AVDN_OUTPUT_CORRECTIONS);
    Quad near_share = outputs_from(AVDN_OUTPUT_NEAR_SHARES);

    Evidence e  = load_evidence(args.evidence, index, QUADS.x * QUADS.y);
    vec2 scales = clue_scales(args.figures);
    vec2 units  = scales - UNITS * MIN_UNIT;
    vec4 luma   = units.x * correction.luma +
                  0.5 * (e.luma[AVDN_CLUE_NEAR] + e.luma[AVDN_CLUE_NEAR + 1]) * near_share.luma;
    vec2 chroma = units.y * correction.chroma +
                  0.5 * (e.chroma[AVDN_CLUE_NEAR] + e.chroma[AVDN_CLUE_NEAR + 1]) *
                  near_share.chroma;

    UNROLLED(clue, AVDN_CLUES) {
        vec2 shares = vec2(output_at(AVDN_OUTPUT_LUMA_SHARES + clue),
                           output_at(AVDN_OUTPUT_CHROMA_SHARES + clue));

        /* Far neighbours are often mismatched, so large clues from them count for less. */
        if (clue >= AVDN_CLUE_FAR) {
            e.luma[clue]   = scales.x * compress(e.luma[clue] / scales.x);
            e.chroma[clue] = scales.y * compress(e.chroma[clue].xyxy / scales.y).xy;
        }
        luma   += e.luma[clue] * shares.x;
        chroma += e.chroma[clue] * shares.y;
    }

    UNROLLED(i, 4)
        apply(0, 2 * quad + ivec2(i & 1, i >> 1), luma[i]);

    UNROLLED(c, PLANES - 1)
        UNROLLED(y, CHROMA_SAMPLES.y)
            UNROLLED(x, CHROMA_SAMPLES.x)
                apply(1 + c, quad * CHROMA_SAMPLES + ivec2(x, y), chroma[c]);
}

#endif /* VULKAN */
