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
 * As much of VapourSynth as it takes to run the plugin on Windows, with the
 * defaults, on raw yuv420p of 128x96. Usage: vapoursynth.exe DLL IN OUT
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include <VapourSynth4.h>

#define WIDTH      128
#define HEIGHT     96
#define MAX_FRAMES 16

struct VSFrame {
    uint8_t samples[WIDTH * HEIGHT * 3 / 2];
};

struct VSNode {
    VSFilterGetFrame get_frame;
    VSFilterFree     free;
    void            *opaque;
};

static VSFrame source[MAX_FRAMES];
static VSVideoInfo video = { { cfYUV, stInteger, 8, 1, 1, 1, 3 }, 25, 1, WIDTH, HEIGHT };
static VSNode clip, filter;
static VSPublicFunction denoise;
static FILE *out;

static void fail(const char *message)
{
    fprintf(stderr, "%s\n", message);
    exit(1);
}

/* Nothing is freed or counted, and every map is empty. */
static void *nothing(void)
{
    return NULL;
}

static void *same(void *object)
{
    return object;
}

static VSNode *get_node(const VSMap *map, const char *key, int index, int *error)
{
    return &clip;
}

static void set_error(VSMap *map, const char *message)
{
    fail(message);
}

static void set_filter_error(const char *message, VSFrameContext *context)
{
    fail(message);
}

static const VSVideoInfo *get_video_info(VSNode *node)
{
    return &video;
}

static int query_format(VSVideoFormat *format, int family, int type, int bits, int log2_w,
                        int log2_h, VSCore *core)
{
    *format = video.format;
    return 1;
}

static void get_core_info(VSCore *core, VSCoreInfo *info)
{
    *info = (VSCoreInfo) { .numThreads = 1 };
}

static VSNode *create_filter(const char *name, const VSVideoInfo *info, VSFilterGetFrame get_frame,
                             VSFilterFree free_filter, int mode,
                             const VSFilterDependency *dependencies, int nb_dependencies,
                             void *opaque, VSCore *core)
{
    filter = (VSNode) { get_frame, free_filter, opaque };
    return &filter;
}

static const VSFrame *get_source(int number, VSNode *node, VSFrameContext *context)
{
    return &source[number];
}

static VSFrame *new_frame(const VSVideoFormat *format, int width, int height,
                          const VSFrame *properties, VSCore *core)
{
    return calloc(1, sizeof(VSFrame));
}

static const uint8_t *get_plane(const VSFrame *frame, int plane)
{
    return frame->samples + (plane ? WIDTH * HEIGHT * (3 + plane) / 4 : 0);
}

static ptrdiff_t get_stride(const VSFrame *frame, int plane)
{
    return WIDTH >> !!plane;
}

static int get_height(const VSFrame *frame, int plane)
{
    return HEIGHT >> !!plane;
}

static int register_function(const char *name, const char *arguments, const char *result,
                             VSPublicFunction function, void *opaque, VSPlugin *plugin)
{
    if (!strcmp(name, "Denoise"))
        denoise = function;
    return 1;
}

/* On x86-64, a function may ignore the last of its arguments, and its caller the result. */
#define NOTHING (void *)nothing
#define SAME    (void *)same

static const VSPLUGINAPI plugin_api = {
    .configPlugin     = NOTHING,
    .registerFunction = register_function,
};

static const VSAPI api = {
    .addFrameRef          = SAME,
    .addNodeRef           = SAME,
    .copyFrame            = SAME,
    .copyMap              = NOTHING,
    .createMap            = NOTHING,
    .createVideoFilter2   = create_filter,
    .freeFrame            = NOTHING,
    .freeMap              = NOTHING,
    .freeNode             = NOTHING,
    .getCoreInfo          = get_core_info,
    .getFrameFilter       = get_source,
    .getFrameHeight       = get_height,
    .getFramePropertiesRO = NOTHING,
    .getFramePropertiesRW = NOTHING,
    .getReadPtr           = get_plane,
    .getStride            = get_stride,
    .getVideoInfo         = get_video_info,
    .logMessage           = NOTHING,
    .mapConsumeNode       = NOTHING,
    .mapGetData           = NOTHING,
    .mapGetInt            = NOTHING,
    .mapGetNode           = get_node,
    .mapGetType           = NOTHING,
    .mapSetError          = set_error,
    .mapSetFloat          = NOTHING,
    .mapSetInt            = NOTHING,
    .newVideoFrame        = new_frame,
    .queryVideoFormat     = query_format,
    .setFilterError       = set_filter_error,
};

static DWORD WINAPI write_frame(void *number)
{
    void *state          = NULL;
    const VSFrame *frame = filter.get_frame(*(int *)number, arInitial, filter.opaque, &state, NULL,
                                            NULL, &api);

    if (!frame || fwrite(frame, sizeof(*frame), 1, out) != 1)
        fail("a frame is missing");
    return 0;
}

int main(int argc, char **argv)
{
    HMODULE plugin          = argc == 4 ? LoadLibraryA(argv[1]) : NULL;
    const VSInitPlugin init = (void *)GetProcAddress(plugin, "VapourSynthPluginInit2");
    FILE *in;

    if (!init || !(in = fopen(argv[2], "rb")) || !(out = fopen(argv[3], "wb")))
        fail("cannot open the plugin or a file");
    video.numFrames = fread(source, sizeof(*source), MAX_FRAMES, in);
    fclose(in);

    init(NULL, &plugin_api);
    if (!denoise)
        fail("the plugin has no Denoise");
    denoise(NULL, NULL, NULL, NULL, &api);

    /* VapourSynth asks from any thread. */
    for (int number = 0; number < video.numFrames; number++)
        WaitForSingleObject(CreateThread(NULL, 0, write_frame, &number, 0, NULL), INFINITE);

    filter.free(filter.opaque, NULL, &api);
    return !FreeLibrary(plugin) || fclose(out);
}
