"""Compiled stages that give out voices, place them round the listener and add them to the mix."""

import math
from typing import Any

import numpy as np

from balloon_app.audio.layout import (
    BLOCK,
    BLOCK_SECONDS,
    END_OF_TICK,
    FREE,
    PADDING,
    PLAYING,
    RELEASED,
    SLOTS,
    STOLEN,
    VOICES,
)
from balloon_app.base.native import c_stage, load_unaligned

STEAL_SECONDS = 0.008
GLIDE = 1 - math.exp(-BLOCK_SECONDS / 0.025)  # per block; hides the steps between ticks
TAKEOVER = 1.5  # times louder than a playing loop that another must be to replace it
EDGE = 0.3  # share of the range over which a sound fades to nothing
HEAD_RADIUS = 0.2  # m; a source that passes through the listener crosses over within this
STAGE_WIDTH = 1.8  # a screen spans a narrow angle, so directions are exaggerated
MAX_PAN = 0.9  # the far ear always hears something
REAR_DULLNESS = 0.6  # how far the low-pass closes for a source straight behind


@c_stage
def falloff(state: Any, request: Any) -> float:
    """The inverse distance law, faded to nothing at the edge of the range."""
    if request.range == 0:
        return 1.0
    x, y, z = request.x - state.ear[0], request.y - state.ear[1], request.z - state.ear[2]
    distance = math.sqrt(x * x + y * y + z * z)
    inside = min(max((1 - distance / request.range) / EDGE, 0.0), 1.0)
    return request.near / max(distance, request.near) * inside * inside * (3 - 2 * inside)


@c_stage
def make_room(state: Any, request: Any) -> bool:
    """Steal a voice if the group or the mixer is full. False if the request has to give way instead."""
    loudness = request.gain * falloff(state, request)
    if loudness == 0:
        return False
    in_all = in_group = 0
    for slot in range(SLOTS):
        voice = state.voices[slot]
        if voice.status == PLAYING or voice.status == RELEASED:
            in_all += 1
            in_group += voice.request.group == request.group
    if in_all < VOICES and in_group < request.limit:
        return True

    victim, lowest, least = -1, request.priority, 1e30
    for slot in range(SLOTS):
        voice = state.voices[slot]
        if voice.status == FREE or voice.status == STOLEN or voice.request.priority > lowest:
            continue
        if in_group >= request.limit and voice.request.group != request.group:
            continue
        # One-shots die away, so an old one is missed less than a new one.
        left = 1.0 if voice.request.handle else (1 - voice.cursor / voice.request.frames) ** 2
        missed = voice.request.gain * falloff(state, voice.request) * left
        if voice.status == RELEASED:
            missed *= voice.fade
        if voice.request.priority < lowest or missed < least:
            victim, lowest, least = slot, voice.request.priority, missed
    if victim < 0:
        return False
    voice = state.voices[victim]
    # A loop asks again on every tick, so without a margin two equals would take turns for ever.
    margin = TAKEOVER if request.handle and voice.status == PLAYING else 1.0
    if lowest == request.priority and loudness < margin * least:
        return False
    voice.status = STOLEN if voice.age else FREE
    return True


@c_stage
def renew_loops(state: Any, request: Any) -> bool:
    """Apply a request to the loops that are playing. False if it calls for a new voice."""
    for slot in range(SLOTS if request.handle else 0):
        voice = state.voices[slot]
        if voice.status == FREE or voice.status == STOLEN or voice.request.handle == 0:
            continue
        if request.handle == END_OF_TICK:
            voice.status = PLAYING if voice.renewed else RELEASED
            voice.renewed = 0
        elif request.handle == voice.request.handle:
            voice.request = request
            voice.status, voice.renewed = PLAYING, 1
            return True
    return request.handle == END_OF_TICK


@c_stage
def start_voice(state: Any, request: Any) -> None:
    """Take the first free slot. If stolen voices fill them all, the request is dropped."""
    for slot in range(SLOTS):
        voice = state.voices[slot]
        if voice.status == FREE:
            voice.request = request
            voice.status, voice.renewed, voice.age = PLAYING, 1, 0
            voice.cursor = request.start
            voice.fade = 0.0 if request.handle else 1.0
            voice.filtered[0] = voice.filtered[1] = 0
            return


@c_stage
def spatialise(state: Any, voice: Any) -> None:
    """Glide the voice's levels, pitch and tone towards where its source and the listener now are."""
    request = voice.request
    gain = request.gain * state.bus_gain[request.bus]
    direct = falloff(state, request)
    pan, brightness = 0.0, request.brightness
    if request.range > 0:
        x, y, z = request.x - state.ear[0], request.y - state.ear[1], request.z - state.ear[2]
        scale = 1 / math.sqrt(x * x + y * y + z * z + HEAD_RADIUS * HEAD_RADIUS)
        side = (
            STAGE_WIDTH * scale * (x * state.rightward[0] + y * state.rightward[1] + z * state.rightward[2])
        )
        ahead = scale * (x * state.forward[0] + y * state.forward[1] + z * state.forward[2])
        pan = MAX_PAN * side / math.sqrt(1 + side * side) * math.sqrt(1 + STAGE_WIDTH**-2)
        brightness *= 1 + REAR_DULLNESS * min(ahead, 0.0)

    glide = GLIDE if voice.age else 1.0
    voice.level[0] += glide * (gain * direct * math.sqrt(1 - pan) - voice.level[0])  # constant power
    voice.level[1] += glide * (gain * direct * math.sqrt(1 + pan) - voice.level[1])
    # A room's echo falls off more slowly than the direct sound, which is how distance is heard.
    voice.level[2] += glide * (gain * math.sqrt(direct) * request.reverb - voice.level[2])
    voice.step += glide * (request.step - voice.step)
    voice.brightness += glide * (brightness - voice.brightness)


@c_stage
def resample(state: Any, voice: Any, channel: int) -> None:
    """One block of one channel, by Catmull-Rom interpolation. Fetching first lets the sums be vectorised."""
    request = voice.request
    address = request.address + 2 * channel * (1 + request.frames + PADDING)
    cursor, step = int(voice.cursor * 2.0**32), int(voice.step * 2.0**32)  # 32.32 fixed point
    at = cursor
    for frame in range(BLOCK):
        state.neighbours[frame] = load_unaligned(address + 2 * (at >> 32))
        at += step
    half, three = np.float32(0.5), np.float32(3)
    for frame in range(BLOCK):
        four = state.neighbours[frame]
        before, start = np.float32(np.int16(four)), np.float32(np.int16(four >> 16))
        end, after = np.float32(np.int16(four >> 32)), np.float32(np.int16(four >> 48))
        t = np.float32(np.uint16((cursor + frame * step) >> 16)) * np.float32(2.0**-16)
        cubic = three * (start - end) + after - before
        square = before + end - start - start - cubic
        state.source[channel, frame] = start + half * t * (end - before + t * (square + t * cubic))


@c_stage
def low_pass(state: Any, voice: Any, channel: int) -> None:
    """A one-pole low-pass."""
    opening, closing = np.float32(voice.brightness), np.float32(1 - voice.brightness)
    if closing > 1e-3:
        for frame in range(BLOCK):
            # The offset keeps the filter clear of denormal numbers, which are very slow.
            state.source[channel, frame] = opening * state.source[channel, frame] + np.float32(1e-9)
        filtered = voice.filtered[channel]
        for frame in range(BLOCK):
            filtered = closing * filtered + state.source[channel, frame]
            state.source[channel, frame] = filtered
    voice.filtered[channel] = state.source[channel, BLOCK - 1]


@c_stage
def add_to_mix(state: Any, voice: Any) -> None:
    """Add the resampled block to left, right and reverb, each on a ramp from its last level."""
    request = voice.request
    if voice.status == PLAYING:
        voice.fade = min(voice.fade + BLOCK_SECONDS / max(request.fade_in, STEAL_SECONDS), 1.0)
    else:
        seconds = max(request.fade_out, STEAL_SECONDS) if voice.status == RELEASED else STEAL_SECONDS
        voice.fade = max(voice.fade - BLOCK_SECONDS / seconds, 0.0)
    fade = math.sin(voice.fade * math.pi / 2) if voice.fade < 1 else 1.0  # a crossfade keeps its power
    for output in range(3):
        level = voice.level[output] if voice.level[output] > 1e-9 else 0.0
        end = np.float32(level * fade / 32768)
        start = voice.applied[output] if voice.age else np.float32(0 if request.handle else end)
        slope = (end - start) / np.float32(BLOCK)
        channel = output & (request.channels - 1)
        for frame in range(BLOCK):
            state.mix[output, frame] += (start + slope * np.float32(frame)) * state.source[channel, frame]
        voice.applied[output], voice.level[output] = end, level


@c_stage
def advance(voice: Any) -> None:
    """Move on by a block, and free the voice once it has ended or faded."""
    request = voice.request
    voice.age += 1
    voice.cursor += BLOCK * voice.step
    if voice.fade == 0 or (voice.cursor >= request.frames and request.handle == 0):
        voice.status = FREE
    while voice.cursor >= request.frames:
        voice.cursor -= request.frames
