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

#include <stdlib.h>
#include <string.h>

#include "libavformat/avformat.h"
#include "libavutil/avstring.h"
#include "libavutil/mem.h"

#include "names.h"
#include "pool.h"

#define MAX_DIGITS 64

const char *name_base(const char *path)
{
    return *path ? av_basename(path) : path;
}

const char *name_folder(const char *path)
{
    const int length = name_base(path) - path;

    return length ? text("%.*s", length, path) : ".";
}

const char *name_join(const char *folder, const char *name)
{
    return text("%s%s%s", folder, *name_base(folder) ? "/" : "", name);
}

const char *name_extension(const char *path)
{
    const char *dot = strrchr(name_base(path), '.');

    return dot ? dot + 1 : "";
}

int name_is_image(const char *path)
{
    const AVOutputFormat *images = av_guess_format("image2", NULL, NULL);
    const char *plain            = text("x.%s", name_extension(path));

    return av_match_ext(plain, "webp") || (images && av_match_ext(plain, images->extensions));
}

const char *name_url(const char *path)
{
    return text("file:%s", path);
}

int numbered_parse(Numbered *numbered, const char *path)
{
    int found = 0;

    for (const char *sign = strchr(name_base(path), '%'); sign; sign = strchr(sign + 1, '%')) {
        const char *end   = sign + 1 + strspn(sign + 1, "0123456789");
        const long digits = strtol(sign + 1, NULL, 10);

        if (*end != 'd' || digits > MAX_DIGITS || av_tolower(end[1]) != av_toupper(end[1]))
            continue;
        *numbered = (Numbered) { text("%.*s", (int)(sign - path), path), end + 1, digits };
        found     = 1;
    }
    return found && name_is_image(path);
}

const char *numbered_name(const Numbered *numbered, int number)
{
    return text("%s%0*d%s", numbered->before, numbered->digits, number, numbered->after);
}

static const char *escape(const char *part)
{
    char *doubled      = checked(av_strireplace(part, "%", "%%"));
    const char *result = text("%s", doubled);

    av_free(doubled);
    return result;
}

const char *numbered_url(const Numbered *numbered)
{
    return text("file:%s%%0%dd%s", escape(numbered->before), numbered->digits,
                escape(numbered->after));
}
