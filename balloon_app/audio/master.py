"""Compiled stages that act on the whole mix: the reverb, then the limiter."""

import math
from typing import Any

import numpy as np

from balloon_app.audio.layout import BLOCK, BLOCK_SECONDS, DIFFUSERS, LINE_FRAMES, REVERB_LINES
from balloon_app.base.native import c_stage

CEILING = 0.89  # −1 dB, which leaves room for peaks between samples
RECOVERY = 1 - math.exp(-BLOCK_SECONDS / 0.12)  # per block
MUTE_SECONDS = 0.03
SPACE_CHANGE_SECONDS = 0.1
DIFFUSION = 0.62
WRAP = LINE_FRAMES - 1


@c_stage
def change_space(state: Any) -> None:
    """Fade the old echo out, then start the new space empty: delays cannot change under a signal."""
    change = BLOCK_SECONDS / SPACE_CHANGE_SECONDS
    if state.space.serial == state.next_space.serial:
        state.wet = min(state.wet + change, 1.0)
    elif state.wet > 0:
        state.wet = max(state.wet - change, 0.0)
    else:
        state.space = state.next_space
        for line in range(REVERB_LINES):
            state.damped[line] = 0
        for line in range(REVERB_LINES + DIFFUSERS):
            for frame in range(LINE_FRAMES):
                state.lines[line, frame] = 0


@c_stage
def reverberate(state: Any) -> None:
    """All-pass diffusers into a feedback delay network. Every delay is longer than a block."""
    wet = np.float32(state.wet)
    change_space(state)
    space, cursor = state.space, state.line_cursor
    slope = np.float32((state.wet - wet) / BLOCK)
    if space.wet == 0:
        return
    for frame in range(BLOCK):  # The way in fades as well, or a new space would echo a sudden start.
        state.mix[2, frame] *= np.float32(space.wet) * (wet + slope * np.float32(frame))

    for line in range(REVERB_LINES, REVERB_LINES + DIFFUSERS):
        delayed = cursor - space.delays[line]
        for frame in range(BLOCK):
            old = state.lines[line, (delayed + frame) & WRAP]
            # The offset keeps a dying tail clear of denormal numbers, which are very slow.
            new = state.mix[2, frame] + np.float32(DIFFUSION) * old + np.float32(1e-20)
            state.lines[line, (cursor + frame) & WRAP] = new
            state.mix[2, frame] = old - np.float32(DIFFUSION) * new

    opening, closing = np.float32(space.brightness), np.float32(1 - space.brightness)
    for line in range(REVERB_LINES):
        delayed, damped, feedback = cursor - space.delays[line], state.damped[line], space.feedback[line]
        for frame in range(BLOCK):
            damped = closing * damped + opening * state.lines[line, (delayed + frame) & WRAP]
            state.mix[line & 1, frame] += damped * (wet + slope * np.float32(frame))
            state.taps[line, frame] = damped * feedback
        state.damped[line] = damped

    for power in range(3):  # A Hadamard matrix spreads each line over all eight and loses nothing.
        for line in range(REVERB_LINES):
            other = line ^ (1 << power)
            if other > line:
                for frame in range(BLOCK):
                    first, second = state.taps[line, frame], state.taps[other, frame]
                    state.taps[line, frame] = (first + second) * np.float32(0.5**0.5)
                    state.taps[other, frame] = (first - second) * np.float32(0.5**0.5)
    for line in range(REVERB_LINES):
        for frame in range(BLOCK):
            state.lines[line, (cursor + frame) & WRAP] = state.taps[line, frame] + state.mix[2, frame]
    state.line_cursor = (cursor + BLOCK) & WRAP


@c_stage
def limit(state: Any) -> None:
    """Put out the previous block, on a gain ramp whose two ends are both low enough for all of it."""
    peak = CEILING
    for channel in range(2):
        for frame in range(BLOCK):
            peak = max(peak, abs(state.mix[channel, frame]))
    start = state.reduction * state.master
    recovered = state.reduction + RECOVERY * (1 - state.reduction)
    state.reduction = min(recovered, CEILING / max(peak, state.held_peak))
    change = BLOCK_SECONDS / MUTE_SECONDS
    state.master = min(max(state.master_gain, state.master - change), state.master + change)
    slope = (state.reduction * state.master - start) / BLOCK
    for channel in range(2):
        for frame in range(BLOCK):
            state.output[frame, channel] = state.held[channel, frame] * (start + slope * frame)
            state.held[channel, frame] = state.mix[channel, frame]
    state.held_peak, state.unsent = peak, BLOCK
    for output in range(3):
        for frame in range(BLOCK):
            state.mix[output, frame] = 0


@c_stage
def copy_out(state: Any, output: Any, sent: int, wanted: int) -> int:
    """Copy what is left of the finished block to the caller's buffer, and return how far that is filled."""
    while state.unsent and sent < wanted:
        for channel in range(2):
            output[2 * sent + channel] = state.output[BLOCK - state.unsent, channel]
        state.unsent -= 1
        sent += 1
    return sent
