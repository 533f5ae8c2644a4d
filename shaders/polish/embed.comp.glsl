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

/* The first layer of the network: makes features of the evidence of a quad, and weighs them. */

#include "polish_layout.h"

AVDN_STRUCT(AvdnEmbedArgs) {
    AvdnAddress evidence;
    AvdnAddress figures;   ///< for the units
    AvdnAddress weights;   ///< for each plane of the result, a matrix for each of features
    AvdnAddress biases;
    AvdnAddress tensor;    ///< written
    int32_t     quads;     ///< in a plane
    int32_t     nb_planes; ///< of the tensor
};

#define EMBED_WORKGROUP 128, 1

#ifdef VULKAN

#pragma parameter HALF /* whether to compute in 16-bit floats */

#define ARGS         AvdnEmbedArgs
#define WORKGROUP    EMBED_WORKGROUP
#define DENSE_PLANES AVDN_FEATURE_PLANES

#include "../kernel.glsl"
#include "../network/tensor.glsl"
#include "dense.glsl"
#include "evidence.glsl"

/* Keeps the logarithm of a magnitude finite. */
const float MIN_MAGNITUDE = 1.0 / 32.0;

void make_features(Evidence e, vec2 scales, out real8 planes[AVDN_FEATURE_PLANES])
{
    vec4 features[2 * AVDN_FEATURE_PLANES];
    vec2 sizes[AVDN_CLUES];

    UNROLLED(clue, AVDN_CLUES) {
        features[clue] = compress(e.luma[clue] / scales.x);
        sizes[clue]    = vec2(dot(abs(e.luma[clue]), vec4(0.25)),
                              dot(abs(e.chroma[clue]), vec2(0.5))) / scales;
    }
    UNROLLED(i, AVDN_CLUES / 2)
        features[AVDN_CLUES + i] = compress(vec4(e.chroma[2 * i], e.chroma[2 * i + 1]) / scales.y);

    features[9]  = vec4(sizes[0].x, sizes[1].x, sizes[2].x, sizes[3].x);
    features[10] = vec4(sizes[4].x, sizes[5].x, 0.5 * (sizes[2].y + sizes[3].y),
                        0.5 * (sizes[4].y + sizes[5].y));
    features[11] = vec4(sizes[1].y);
    UNROLLED(i, 3)
        features[9 + i] = 0.375 * log2(min(features[9 + i], 256.0) + MIN_MAGNITUDE) + 0.5;
    features[11].yzw = clamp((e.level - 128.0) / vec3(64.0, 32.0, 32.0), -2.0, 2.0);

    UNROLLED(plane, AVDN_FEATURE_PLANES)
        planes[plane] = real8(real4(features[2 * plane]), real4(features[2 * plane + 1]));
}

void main()
{
    int quad = invocation().x;
    real8 features[AVDN_FEATURE_PLANES];

    load_matrices(args.weights, args.nb_planes);
    if (quad >= args.quads)
        return;

    make_features(load_evidence(args.evidence, quad, args.quads), clue_scales(args.figures),
                  features);

    LOOP(plane, args.nb_planes) {
        real8 sum = unpack8(Tensor(args.biases).v[plane]);
        UNROLLED(i, AVDN_FEATURE_PLANES)
            sum = weigh(sum, features[i], plane * AVDN_FEATURE_PLANES + i);
        Tensor(args.tensor).v[plane * args.quads + quad] = pack8(sum);
    }
}

#endif /* VULKAN */
