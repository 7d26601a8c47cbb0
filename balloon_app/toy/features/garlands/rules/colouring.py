"""Which colour of its palette each balloon of a piece takes."""

import numpy as np

from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.toy.features.garlands.design import Piece
from balloon_app.toy.features.garlands.lengths import INCH
from balloon_app.toy.features.garlands.rules.clusters import CLUSTER, FIRST_TUCKED, chances, line_sizes

BLOCK = 2.1  # usual widths of one colour
ACCENT_BLOCK = 0.55  # of that, for chrome among other finishes
STRAYS = 0.3  # of the small tucked balloons are chrome, or of the next block's colour
BLENDING = 0.9  # of a colour's stretch of an ombré, over which it mixes with the next
_IN_TURN = np.array([1, 5, 3, 7]) / 8  # how soon each of a cluster takes the next colour
_SPIRALS = {1: (0, 0, 0, 0), 2: (0, 0, 1, 1), 3: (0, 1, 0, 2)}  # round a cluster


def swatches(piece: Piece, keys: Indices, inches: Indices, along: Floats, length: float) -> Indices:
    count, luck = len(piece.palette), chances(piece.seed, keys, 4)
    cluster, place = np.divmod(keys, CLUSTER) if piece.kind in ("arch", "column") else (keys, 0 * keys)
    match piece.pattern:
        case "mixed":  # Dealt from a pack that is shuffled again and again, so that no colour clumps.
            turns = np.argsort(np.argsort(along, kind="stable"))
            packs = chances(piece.seed, np.arange((len(keys) // count + 1) * count), 5).reshape(-1, count)
            return np.argsort(packs, axis=1).ravel()[turns]
        case "ombré":
            # On a frame or a line, the next colour comes in regularly, as a decorator would count it in.
            mix = luck if piece.kind == "garland" else _IN_TURN[keys % CLUSTER]
            return (count * along / (length + 1e-9) + BLENDING * (mix - 0.5)).astype(int).clip(0, count - 1)
        case "spiral" if count in _SPIRALS:
            return np.array(_SPIRALS[count])[place]
        case "spiral":  # With more colours than a cluster has balloons, the stripes take turns.
            return (place + CLUSTER * (cluster // (2 * CLUSTER))) % count
        case "bands":
            return (cluster + piece.seed - 1) % count
    return _blocks(piece, keys, inches, along, length, luck)


def _blocks(
    piece: Piece, keys: Indices, inches: Indices, along: Floats, length: float, luck: Floats
) -> Indices:
    count, usual = len(piece.palette), line_sizes(piece.sizes)[0]
    accents = np.array([swatch.finish == "chrome" for swatch in piece.palette])
    weights = np.where(accents, ACCENT_BLOCK, 1.0)
    block = min(BLOCK * usual * INCH, length / weights.sum())
    order = (np.arange(int(length / (0.5 * block * weights.min())) + 3) + piece.seed - 1) % count
    spans = weights[order] * block * (1 + 0.5 * (chances(piece.seed, np.arange(len(order)), 6) - 0.6))
    places = np.searchsorted(spans.cumsum(), along.clip(0, length))
    stray = (keys >= FIRST_TUCKED) & (inches < usual) & (luck < STRAYS)
    others = np.where(accents.any() & (luck < 0.7 * STRAYS), accents.argmax(), order[places + 1])
    return np.where(stray, others, order[places])
