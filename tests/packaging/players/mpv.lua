-- Drives a paused mpv as a viewer would, and saves the picture after each action as N.png.
-- The playlist has two files. D is the key that toggles the filter.

local actions = {
    { "playback-restart" },
    { "playback-restart", "seek 0.4 absolute+exact" },
    { "playback-restart", "seek 0.12 absolute+exact" },
    { "playback-restart", "keypress D" },
    { "playback-restart", "keypress D" },
    { "eof",              "set pause no" },
    { "playback-restart", "playlist-next" },
}
local current = 1

local function after(event)
    if actions[current] == nil or actions[current][1] ~= event then
        return
    end
    mp.commandv("screenshot-to-file", current .. ".png", "video")
    current = current + 1
    mp.command(actions[current] and actions[current][2] or "quit")
end

mp.register_event("playback-restart", function() after("playback-restart") end)
mp.observe_property("eof-reached", "bool", function(_, reached)
    if reached then after("eof") end
end)
