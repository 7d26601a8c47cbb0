"""From loose triangles to an even, closed mesh: cloud, inside, solid, level set, remesh."""
