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
 * A host for the frei0r plugin on Windows, for raw rgba of 128x96 at 25 frames
 * a second. Usage: frei0r.exe DLL IN OUT
 */

#include <stdio.h>
#include <windows.h>

#include "plugins/frei0r/abi.h"

#define WIDTH  128
#define HEIGHT 96

#define CALL(name, ...) ((__typeof__(&name))(void *)GetProcAddress(plugin, #name))(__VA_ARGS__)

int main(int argc, char **argv)
{
    static uint32_t noisy[WIDTH * HEIGHT], clean[WIDTH * HEIGHT];
    HMODULE plugin = argc == 4 ? LoadLibraryA(argv[1]) : NULL;
    FILE *in, *out;
    void *instance;

    if (!plugin || !(in = fopen(argv[2], "rb")) || !(out = fopen(argv[3], "wb")) ||
        !CALL(f0r_init) || !(instance = CALL(f0r_construct, WIDTH, HEIGHT)))
        return 1;

    for (int number = 0; fread(noisy, sizeof(noisy), 1, in); number++) {
        CALL(f0r_update, instance, number / 25.0, noisy, clean);
        fwrite(clean, sizeof(clean), 1, out);
    }

    CALL(f0r_destruct, instance);
    CALL(f0r_deinit);
    return !FreeLibrary(plugin) || fclose(in) || fclose(out);
}
