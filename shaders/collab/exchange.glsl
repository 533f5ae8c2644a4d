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
 * How the lanes of a group hand values to each other. Part of collab.comp.glsl.
 *
 * A lane holds a strip: eight pairs of values. Four lanes side by side are a
 * cluster, whose pairs make up lines of eight values. The lanes meet in shared
 * memory, so any size of subgroup will do.
 */

#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_shuffle : require

#define Strip real2[AVDN_PATCH]

#if HALF
#define Line           uvec4
#define to_entry(pair) packFloat2x16(pair)
#define from_entry(e)  unpackFloat2x16(e)
#else
#define Line           mat4x2
#define to_entry(pair) (pair)
#define from_entry(e)  (e)
#endif

const int CLUSTER = AVDN_PATCH / 2;
const int LANES   = AVDN_PATCH * CLUSTER;

/* [][pair of the strip][cluster]. The last line of each row is a note, and spreads the banks. */
shared Line exchange[LOCAL_X / LANES][AVDN_PATCH][AVDN_PATCH + 1];

int table; /* the part of `exchange` that these lanes share */
int cluster, lane; /* in the group; in that cluster */

void meet()
{
    if (gl_SubgroupSize >= LANES)
        controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared,
                       gl_SemanticsAcquireRelease);
    else
        barrier();
}

real8 from_line(Line line)
{
    return real8(from_entry(line[0]), from_entry(line[1]),
                 from_entry(line[2]), from_entry(line[3]));
}

Line to_line(real8 a)
{
    return Line(to_entry(a[0].xy), to_entry(a[0].zw), to_entry(a[1].xy), to_entry(a[1].zw));
}

/* Shows the first pairs of this lane's strip to all. */
void publish(Strip strip, int count)
{
    meet();
    UNROLLED(k, count)
        exchange[table][k][cluster][lane] = to_entry(strip[k]);
    meet();
}

/* Pair k of each lane of a cluster. */
real8 published(int k, int by)
{
    return from_line(exchange[table][k][by]);
}

real2 published_pair(int k, int by)
{
    return from_entry(exchange[table][k][by][lane]);
}

/* A note lasts through publish(), and can be read after the next meeting. */
void leave_note(real value)
{
    exchange[table][cluster][AVDN_PATCH][lane] = to_entry(real2(value));
}

real2 note_of(int by)
{
    return from_entry(exchange[table][by][AVDN_PATCH][0]);
}

Strip zip(real8 a, real8 b)
{
    Strip strip;

    UNROLLED(i, AVDN_PATCH)
        strip[i] = real2(AT(a, i), AT(b, i));
    return strip;
}

/* The strips of a cluster are a square. This transposes it. */
Strip transposed(Strip strip)
{
    publish(strip, AVDN_PATCH);
    return zip(published(2 * lane, cluster), published(2 * lane + 1, cluster));
}

/* Of all lanes of a cluster. */
real cluster_total(real share)
{
    float total = float(share);

    total += subgroupShuffleXor(total, 1);
    return real(total + subgroupShuffleXor(total, 2));
}

/* Cluster k gets the sum of pair k over all lanes. */
real totals(Strip strip)
{
    publish(strip, AVDN_PATCH);
    return cluster_total(sum8(published(cluster, 2 * lane) + published(cluster, 2 * lane + 1)));
}

real2 clamp2(real2 a, float low, float high)
{
    return clamp(a, real(low), real(high));
}

real2 mad2(real2 a, real b, real2 c)
{
    return fma(a, real2(b), c);
}
