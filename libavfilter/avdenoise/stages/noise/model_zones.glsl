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

const int OWN_ZONES = (AVDN_ZONES + LOCAL_X - 1) / LOCAL_X;

/* The level times the trust, the trust, and the share of patches with noise. */
shared vec3 zones[OWN_ZONES * LOCAL_X];
shared vec2 shares[LOCAL_X];

float ramp(float from, float to, float x)
{
    return clamp((x - from) / (to - from), 0.0, 1.0);
}

ivec2 zone_at(int index)
{
    return ivec2(index % AVDN_ZONE_COLUMNS, index / AVDN_ZONE_COLUMNS);
}

vec2 workgroup_sum(vec2 share)
{
    vec2 sum = vec2(0.0);

    barrier();
    shares[id] = share;
    barrier();
    UNROLLED(i, LOCAL_X)
        sum += shares[i];
    return sum;
}

vec3 mean_zone(int index, uint counted)
{
    vec3 sum = vec3(0.0);

    UNROLLED(i, MAX_COUNT) {
        AvdnZone zone = MEASURED(min(i, args.count - 1)).zones[min(index, AVDN_ZONES - 1)];
        if ((counted >> i & 1u) != 0 && inside(zone_at(index), zone_count(plane)))
            sum += vec3(zone.level * zone.trust, zone.trust, zone.noisy);
    }
    return sum / max(bitCount(counted), 1);
}

/* A zone that is not trusted takes after those round it. */
float zone_gain(ivec2 zone, float mean, float uneven)
{
    vec2 sum = vec2(0.0);

    UNROLLED(i, 25) {
        ivec2 offset = ivec2(i % 5, i / 5) - 2;
        ivec2 other  = clamp(zone + offset, ivec2(0), zone_count(plane) - 1);
        float away   = float(offset.x * offset.x + offset.y * offset.y);

        sum += float(other == zone + offset) * zones[other.y * AVDN_ZONE_COLUMNS + other.x].xy *
               (exp2(-4.0 * away) + ZONE_PRIOR / (1.0 + away * away));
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
    vec3 own[OWN_ZONES];
    float gains[OWN_ZONES];
    vec2 share = vec2(0.0);

    UNROLLED(i, OWN_ZONES) {
        zones[i * LOCAL_X + id] = own[i] = mean_zone(i * LOCAL_X + id, counted);
        share += own[i].xy;
    }
    vec2 total = workgroup_sum(share);
    float mean = total.x / (total.y + 1e-20);

    share = vec2(0.0);
    UNROLLED(i, OWN_ZONES) {
        float level = own[i].x / (own[i].y + 1e-20);
        share.x    += own[i].y * ramp(DIFFERS_FROM, DIFFERS_FULLY, abs(level - mean));
    }
    float uneven = ramp(UNEVEN_FROM, UNEVEN_FULLY, workgroup_sum(share).x / (total.y + 1.0));

    share = vec2(0.0);
    UNROLLED(i, OWN_ZONES) {
        gains[i] = zone_gain(zone_at(i * LOCAL_X + id), mean, uneven) *
                   (1.0 - ramp(COLOURED_FROM, COLOURED_FULLY, rho));
        share   += own[i].z * vec2(exp2(gains[i]), 1.0);
    }
    total = workgroup_sum(share);
    float overall = total.y > 0.0 ? total.x / total.y : 1.0;

    UNROLLED(i, OWN_ZONES)
        if (i * LOCAL_X + id < AVDN_ZONES)
            Statistics(args.statistics).v.gains[plane][i * LOCAL_X + id] = gains[i] - log2(overall);
    return overall;
}
