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
 * Turns the zones that were measured over a window into a gain for each zone.
 * Part of noise_model.comp.glsl.
 *
 * Most noise is even, and then every departure is an error. So the zones count
 * only where many of them differ from their mean, or where a few that are
 * trusted differ by much. The constants were found as those of noise_zones.
 */

/* A zone starts to differ, and differs fully, at these many octaves from the mean. */
const float DIFFERS_FROM  = 0.4;
const float DIFFERS_FULLY = 1.0;

/* The share of such zones: up to 0.1 for even noise, and 0.4 for corrected vignetting. */
const float UNEVEN_FROM  = 0.12;
const float UNEVEN_FULLY = 0.3;

/* Octaves at which a zone counts by itself, after doubt of this weight has pulled it to 0. */
const float ALONE_FROM  = 1.0;
const float ALONE_FULLY = 2.0;
const float DOUBT       = 0.15;

/*
 * In clean footage the fit finds only motion that was not matched, whose
 * neighbours correlate by 0.45 or more. Zones of more motion would then look
 * just like noisier ones. So zones count only for noise that is nearly white.
 */
const float COLOURED_FROM  = 0.22;
const float COLOURED_FULLY = 0.35;

/* How much a zone hears from distant ones, and from the mean of all. */
const float ZONE_PRIOR = 0.03;
const float MEAN_PRIOR = 0.01;

/* The level times the trust, and the trust. */
shared vec2 zones[AVDN_ZONES];
shared vec2 shares[AVDN_ZONES];
shared vec2 column_shares[AVDN_ZONE_COLUMNS];

ivec2 own_zone = ivec2(id % AVDN_ZONE_COLUMNS, id / AVDN_ZONE_COLUMNS);

float ramp(float from, float to, float x)
{
    return clamp((x - from) / (to - from), 0.0, 1.0);
}

vec2 workgroup_sum(vec2 share)
{
    vec2 sum = vec2(0.0);

    shares[id] = share;
    barrier();
    if (id < AVDN_ZONE_COLUMNS) {
        UNROLLED(row, AVDN_ZONE_ROWS - 1)
            share += shares[(row + 1) * AVDN_ZONE_COLUMNS + id];
        column_shares[id] = share;
    }
    barrier();
    UNROLLED(i, AVDN_ZONE_COLUMNS)
        sum += column_shares[i];
    return sum;
}

/* The level times the trust, the trust, and the share of patches with noise. */
vec3 mean_zone(uint counted)
{
    vec3 sum = vec3(0.0);

    counted = inside(own_zone, zone_count(plane)) ? counted : 0u;
    UNROLLED(i, MAX_COUNT) {
        AvdnZone zone = MEASURED(min(i, args.count - 1)).zones[id];
        vec3 terms    = vec3(zone.level * zone.trust, zone.trust, zone.noisy);

        sum += mix(vec3(0.0), terms, bvec3((counted >> i & 1u) != 0));
    }
    return sum / max(bitCount(counted), 1);
}

/* A zone that is not trusted takes after those round it. */
float zone_gain(float mean, float uneven)
{
    ivec2 last = zone_count(plane) - 1;
    vec2 sum   = vec2(0.0);

    LOOP(y, 5) {
        UNROLLED(x, 5) {
            ivec2 offset = ivec2(x, y) - 2;
            ivec2 other  = clamp(own_zone + offset, ivec2(0), last);
            float away   = float(offset.x * offset.x + offset.y * offset.y);

            sum += float(other == own_zone + offset) *
                   zones[other.y * AVDN_ZONE_COLUMNS + other.x] *
                   (exp2(-4.0 * away) + ZONE_PRIOR / (1.0 + away * away));
        }
    }

    float alone = ramp(ALONE_FROM, ALONE_FULLY, abs(sum.x / (sum.y + DOUBT)));
    return max(uneven, alone) * (sum.x + MEAN_PRIOR * mean) / (sum.y + MEAN_PRIOR);
}

/*
 * Takes a bit for each measurement that counts. Writes gains whose mean over
 * the noisy patches is 1, and returns what that mean was.
 */
float write_zones(uint counted, float rho)
{
    vec3 own  = mean_zone(counted);
    zones[id] = own.xy;

    vec2 total    = workgroup_sum(own.xy);
    float mean    = total.x / (total.y + 1e-20);
    float differs = ramp(DIFFERS_FROM, DIFFERS_FULLY, abs(own.x / (own.y + 1e-20) - mean));
    float share   = workgroup_sum(vec2(own.y * differs)).x / (total.y + 1.0);
    float gain    = zone_gain(mean, ramp(UNEVEN_FROM, UNEVEN_FULLY, share)) *
                    (1.0 - ramp(COLOURED_FROM, COLOURED_FULLY, rho));

    total         = workgroup_sum(own.z * vec2(exp2(gain), 1.0));
    float overall = total.y > 0.0 ? total.x / total.y : 1.0;

    Statistics(args.statistics).v.gains[plane][id] = gain - log2(overall);
    return overall;
}
