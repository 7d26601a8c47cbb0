"""Write the icospheres in assets/meshes/."""

import trimesh

from balloon_app.files import atomic_write
from balloon_app.mesh.icosphere import SHIPPED_SUBDIVISIONS, build_icosphere
from balloon_app.resources import ASSETS


def main() -> None:
    for subdivisions in SHIPPED_SUBDIVISIONS:
        path = ASSETS / "meshes" / f"icosphere_{subdivisions}.ply"
        with atomic_write(path) as scratch:
            trimesh.Trimesh(*build_icosphere(subdivisions), process=False).export(scratch)
        print(path)


if __name__ == "__main__":
    main()
