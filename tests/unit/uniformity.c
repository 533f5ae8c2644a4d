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

#include <check.h>
#include <spirv/unified1/spirv.h>

#include "libavutil/macros.h"
#include "libavutil/mem.h"

#include "tests/filter/spirv_cache.h"

#include "uniformity.h"

#define BOUND_WORD   3
#define HEADER_WORDS 5

typedef struct Id {
    uint32_t        variable;   ///< that it points into, or 0
    int             pushed;
    int             varies;     ///< between lanes; of a function, its result
    int             uniform;    ///< it is an input that all lanes share
    const uint32_t *parameters; ///< of a function: the instruction of the first
} Id;

typedef struct Walk {
    Id      *ids;
    uint32_t function;
    int      changed;
    int      found;
} Walk;

static int varies(const Walk *w, uint32_t id)
{
    return w->ids[id].varies || w->ids[w->ids[id].variable].varies;
}

static void flow(Walk *w, uint32_t from, uint32_t to)
{
    if (varies(w, from) && !w->ids[to].varies)
        w->ids[to].varies = w->changed = 1;
}

/* The result of an instruction, which is its word 2, depends on these of its words. */
static void compute(Walk *w, const uint32_t *op, int first, int end)
{
    for (int i = first; i < end; i++)
        flow(w, op[i], op[2]);
}

/* An argument that is passed back is a variable of that call alone, so it may flow both ways. */
static void call(Walk *w, const uint32_t *op, int length)
{
    const uint32_t *parameter = w->ids[op[3]].parameters;

    flow(w, op[3], op[2]);
    for (int i = 4; parameter && i < length; i++, parameter += *parameter >> SpvWordCountShift) {
        flow(w, op[i], parameter[2]);
        flow(w, parameter[2], op[i]);
    }
}

static void step(Walk *w, const uint32_t *op, int length)
{
    const int code = (int)(*op & SpvOpCodeMask);

    switch (code) {
    case SpvOpDecorate:
        w->ids[op[1]].uniform |= op[2] == SpvDecorationBuiltIn && op[3] == SpvBuiltInWorkgroupId;
        break;
    case SpvOpVariable:
        w->ids[op[2]].pushed  = op[3] == SpvStorageClassPushConstant;
        w->ids[op[2]].varies |= op[3] == SpvStorageClassInput && !w->ids[op[2]].uniform;
        break;
    case SpvOpFunction:
        w->changed               |= !w->ids[op[2]].parameters;
        w->ids[op[2]].parameters  = op + length;
        w->function               = op[2];
        break;
    case SpvOpAccessChain:
        compute(w, op, 3, length);
        w->ids[op[2]].variable = w->ids[op[3]].variable ? w->ids[op[3]].variable : op[3];
        w->found              |= w->ids[w->ids[op[2]].variable].pushed && varies(w, op[2]);
        break;
    case SpvOpStore:
        flow(w, op[2], w->ids[op[1]].variable ? w->ids[op[1]].variable : op[1]);
        break;
    case SpvOpReturnValue:
        flow(w, op[1], w->function);
        break;
    case SpvOpFunctionCall:
        call(w, op, length);
        break;
    case SpvOpLoad:
    case SpvOpCompositeExtract:
        compute(w, op, 3, 4);
        break;
    case SpvOpVectorShuffle:
    case SpvOpCompositeInsert:
        compute(w, op, 3, 5);
        break;
    case SpvOpExtInst:
        compute(w, op, 5, length);
        break;
    default:
        /* From here to there are the conversions, arithmetic, logic and bit operations. */
        if ((code >= SpvOpConvertFToU && code <= SpvOpBitCount) || code == SpvOpPhi ||
            code == SpvOpCompositeConstruct || code == SpvOpVectorExtractDynamic ||
            code == SpvOpCopyLogical || code == SpvOpGroupNonUniformShuffle ||
            code == SpvOpGroupNonUniformShuffleXor)
            compute(w, op, 3, length);
    }
}

int indexes_push_constants_by_lane(shaderc_compilation_result_t spirv)
{
    const uint32_t *words = (const uint32_t *)__wrap_shaderc_result_get_bytes(spirv);
    const uint32_t *end   = words + __wrap_shaderc_result_get_length(spirv) / sizeof(*words);
    Walk w                = { .ids = av_calloc(words[BOUND_WORD], sizeof(Id)) };

    ck_assert_ptr_nonnull(w.ids);
    do {
        w.changed = 0;
        for (const uint32_t *op = words + HEADER_WORDS; op < end; op += *op >> SpvWordCountShift)
            step(&w, op, (int)(*op >> SpvWordCountShift));
    } while (w.changed);

    av_free(w.ids);
    return w.found;
}
