"""Carries a model's textures over to its skin, at a far finer grain than the skin's vertices."""

import math

import numpy as np

from balloon_app.base.jit import kernel
from balloon_app.making.model import Part
from balloon_app.making.shaping.cloud import Cloud, paint_on
from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.mesh.texture import Pixels, SkinTexture, baked_texture

_TEXELS_PER_PROBE = 9
_CANDIDATES = 4  # probes whose triangles each texel chooses from
_OVERHANG = 0.002  # of the model's size: how far a triangle's texture goes on beyond it, over unprobed ones


def texture_near(cloud: Cloud, parts: list[Part], vertices: Floats, faces: Indices) -> SkinTexture | None:
    """The model's paint nearest to each texel, or None if it has no texture."""
    if not any(part.texture and part.uv is not None and part.texture.picture() is not None for part in parts):
        return None
    corners = np.concatenate([part.corners for part in parts])
    sampled = np.einsum("nci,nc->ni", corners[cloud.faces], cloud.weights)
    corners -= sampled[0]
    corners *= np.ptp(cloud.points, axis=0).max() / np.ptp(sampled, axis=0).max()
    corners += cloud.points[0]

    def colours_at(some: Indices, weights: Floats) -> Pixels:
        # Searching the cloud for every texel would take seconds, so a few probes name the triangles to try.
        steps = max(round(math.sqrt(2 * len(weights) / _TEXELS_PER_PROBE)) - 1, 1)
        probes = (
            np.array([(a, b, steps - a - b) for a in range(steps + 1) for b in range(steps + 1 - a)]) / steps
        )
        nearest = np.argsort(np.linalg.norm(weights[:, None] - probes, axis=2), axis=1)[
            :, :_CANDIDATES
        ].copy()
        probed = cloud.faces[cloud.tree.query(probes @ vertices[faces[some]], eps=0.1)[1]]
        found, on_found = _closest(corners, weights @ vertices[faces[some]], probed, nearest)
        paint = paint_on(parts, found.ravel(), on_found.reshape(-1, 3))
        return np.asarray(255 * paint + 0.5, np.uint8).reshape(on_found.shape)

    return baked_texture(len(faces), colours_at)


@kernel
def _closest(corners: Floats, places: Floats, probed: Indices, nearest: Indices) -> tuple[Indices, Floats]:
    """For each of (faces, texels) places, the closest of its probes' triangles, and its weights on that."""
    found, weights = np.empty(places.shape[:2], np.int64), np.empty(places.shape)
    for face in range(len(places)):
        for texel in range(places.shape[1]):
            least = math.inf
            for choice in range(nearest.shape[1]):
                tried = probed[face, nearest[texel, choice]]
                if choice and tried == found[face, texel]:
                    continue
                bb = bc = cc = pb = pc = pp = 0.0
                for axis in range(3):
                    start = corners[tried, 0, axis]
                    b, c = corners[tried, 1, axis] - start, corners[tried, 2, axis] - start
                    p = places[face, texel, axis] - start
                    bb, bc, cc, pb, pc, pp = (
                        bb + b * b,
                        bc + b * c,
                        cc + c * c,
                        pb + p * b,
                        pc + p * c,
                        pp + p * p,
                    )
                area = max(bb * cc - bc * bc, 1e-60)
                free_b, free_c = (cc * pb - bc * pc) / area, (bb * pc - bc * pb) / area
                total = max(free_b, 0.0) + max(free_c, 0.0) + max(1 - free_b - free_c, 0.0)
                b, c = max(free_b, 0.0) / total, max(free_c, 0.0) / total
                gap = pp + b * (b * bb + 2 * c * bc - 2 * pb) + c * (c * cc - 2 * pc)
                if gap < least or not choice:
                    least, found[face, texel] = gap, tried
                    out_b, out_c = free_b - b, free_c - c
                    beyond = math.sqrt(abs(out_b * (out_b * bb + 2 * out_c * bc) + out_c * out_c * cc))
                    share = _OVERHANG / max(beyond, _OVERHANG)
                    b, c = b + share * out_b, c + share * out_c
                    weights[face, texel, 0], weights[face, texel, 1], weights[face, texel, 2] = (
                        1 - b - c,
                        b,
                        c,
                    )
    return found, weights
