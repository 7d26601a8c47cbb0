"""A rest shape that has been pulled and pushed by hand."""

import numpy as np

from balloon_app.mesh.geometry import Floats, volume_gradient
from balloon_app.physics.layout import Layout

SCULPTED_MEMORY = 0.45  # A sculpted ball needs this much shape memory, to know which way it is turned.


def lumps_of(layout: Layout, offsets: Floats) -> Floats:
    """Without the dents: they have the same edge lengths as lumps, and the gas would turn them out."""
    return offsets - layout.normals * np.minimum(np.sum(offsets * layout.normals, axis=1, keepdims=True), 0)


def added_imbalance(layout: Layout, offsets: Floats) -> Floats:
    """What these offsets add to `layout.imbalance`. A force that cancels it keeps a dent in."""
    skin, (starts, ends) = layout.skin, layout.skin.edges.T
    gradients = [
        volume_gradient(vertices, skin.faces) for vertices in (skin.vertices + offsets, skin.vertices)
    ]
    added = (gradients[0] - gradients[1]) * (layout.even.spring_area / (3 * layout.volume))
    pulls = (offsets[ends] - offsets[starts]) * layout.even.weights[:, None]
    np.add.at(added, starts, pulls)
    np.add.at(added, ends, -pulls)
    return added
