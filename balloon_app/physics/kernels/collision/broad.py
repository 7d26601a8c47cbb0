"""The broad phase: which balloons and bodies may touch during a tick, by a tree of boxes made anew."""

import math

from balloon_app.base.jit import inline, lean_kernel, stage
from balloon_app.base.records import Array
from balloon_app.base.simd.access import length, read, write
from balloon_app.base.simd.vectors import dot
from balloon_app.base.tick import TICK
from balloon_app.physics.kernels.collision.records import SKIN, collider_at
from balloon_app.physics.kernels.islands import FIRST, NET, PLACE, SECOND, TIE
from balloon_app.physics.kernels.state import balloon_at

# A mover's row of `balls`, in m: its centre, its travel during the tick, and its radius with some slack.
# HASTE is how far it is taken to be knocked by another, and KNOCK the hardest knock that has been found.
CENTER, TRAVEL, REACH, HASTE, KNOCK, BALL_COLUMNS = 0, 3, 6, 7, 8, 9
SLACK = 0.3  # grains
KNOCKS = 3  # how far a blow is followed from one mover to the next within a tick
LEAF = 4


@stage
def _select(order: Array, balls: Array, axis: int, low: int, high: int, middle: int) -> None:
    """Hoare's way to bring the lesser part of order[low:high + 1] before `middle`."""
    while low < high:
        pivot, left, right = balls[order[middle], axis], low, high
        while left <= right:
            while balls[order[left], axis] < pivot:
                left += 1
            while pivot < balls[order[right], axis]:
                right -= 1
            if left <= right:
                order[left], order[right] = order[right], order[left]
                left, right = left + 1, right - 1
        low, high = left if right < middle else low, right if middle < left else high


@lean_kernel
def order_in_space(order: Array, balls: Array, leaf: int) -> int:
    """Halve the longest side until each run of `leaf` lies together. Returns the first run's size."""
    widest = leaf
    while widest < len(order):
        widest *= 2
    run = widest
    while run > leaf:
        for start in range(0, len(order) - run // 2, run):
            end, longest, best = min(start + run, len(order)), -1.0, 0
            for axis in range(3):
                low, high = math.inf, -math.inf
                for place in range(start, end):
                    low, high = min(low, balls[order[place], axis]), max(high, balls[order[place], axis])
                if high - low > longest:
                    longest, best = high - low, axis
            _select(order, balls, best, start, end - 1, start + run // 2)
        run //= 2
    return widest


@inline
def _make_boxes(order: Array, balls: Array, boxes: Array, leaves: int) -> None:
    """A heap: box 1 holds all, and box n holds boxes 2n and 2n + 1. Each is its low corner and its high."""
    for node in range(2 * leaves - 1, 0, -1):
        for axis in range(3):
            low, high = math.inf, -math.inf
            if node < leaves:
                low = min(boxes[2 * node, axis], boxes[2 * node + 1, axis])
                high = max(boxes[2 * node, 3 + axis], boxes[2 * node + 1, 3 + axis])
            else:
                for place in range((node - leaves) * LEAF, min((node - leaves + 1) * LEAF, len(order))):
                    ball = balls[order[place]]
                    reach = ball[REACH] + ball[HASTE] + abs(ball[TRAVEL + axis])
                    low, high = min(low, ball[axis] - reach), max(high, ball[axis] + reach)
            boxes[node, axis], boxes[node, 3 + axis] = low, high


@inline
def _link(index: int, order: Array, balls: Array, boxes: Array, leaves: int, links: Array, count: int) -> int:
    """Add this mover's links to later ones, in their order. Links past the array's end are only counted."""
    ball, first, node = balls[index], count, 1
    center, travel, reach = read(ball), read(ball[TRAVEL:]), ball[REACH] + ball[HASTE]
    while node:
        box, hit = boxes[node], True
        for axis in range(3):
            side = reach + abs(ball[TRAVEL + axis])
            hit &= (box[axis] < ball[axis] + side) & (ball[axis] - side < box[3 + axis])
        if hit and node < leaves:
            node *= 2
            continue
        for place in range(
            (node - leaves) * LEAF, min((node - leaves + 1) * LEAF, len(order)) if hit else -len(order) * 8
        ):
            if order[place] <= index:
                continue
            other = balls[order[place]]
            apart, closing = center - read(other), length(travel - read(other[TRAVEL:]))
            if dot(apart, apart) >= (reach + other[REACH] + other[HASTE] + closing) ** 2:
                continue
            ball[KNOCK] = max(ball[KNOCK], closing, 0.7 * other[HASTE])
            other[KNOCK] = max(other[KNOCK], closing, 0.7 * ball[HASTE])
            if count < len(links):
                row = count
                while row > first and links[row - 1, SECOND] > order[place]:
                    links[row, SECOND] = links[row - 1, SECOND]
                    row -= 1
                links[row, SECOND], links[count, FIRST] = order[place], index
                links[count, TIE], links[count, NET], links[count, PLACE] = 0, 0, -1
            count += 1
        while node & 1:
            node >>= 1
        node += node > 0
    return count


@lean_kernel
def find_neighbours(movers: Array, balls: Array, order: Array, boxes: Array, links: Array, start: int) -> int:
    """Add links from row `start` on. Returns the number of rows that they need."""
    mean = read(collider_at(movers[0]).frame.velocity) * 0
    for address in movers:
        mean += read(collider_at(address).frame.velocity) / len(movers)
    for index in range(len(movers)):
        collider, ball = collider_at(movers[index]), balls[index]
        frame = collider.frame
        grain = (
            balloon_at(movers[index]).mesh.spacing
            if collider.identity.kind == SKIN
            else collider.surface.grain
        )
        write(ball, read(frame.origin))
        write(ball[TRAVEL:], (read(frame.velocity) - mean) * TICK)
        ball[REACH], ball[HASTE], ball[KNOCK] = frame.radius + SLACK * grain + frame.speed * TICK, 0.0, 0.0
    leaves, count = order_in_space(order, balls, LEAF) // LEAF, start
    for _ in range(KNOCKS):
        _make_boxes(order, balls, boxes, leaves)
        count, knocked = start, False
        for index in range(len(movers)):
            count = _link(index, order, balls, boxes, leaves, links, count)
        for index in range(len(movers)):
            ball = balls[index]
            if ball[KNOCK] > ball[HASTE] + 0.25 * ball[REACH]:
                ball[HASTE], knocked = 1.5 * ball[KNOCK], True
        if not knocked:
            break
    return count
