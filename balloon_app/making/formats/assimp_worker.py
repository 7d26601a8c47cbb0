"""Reads FBX and DAE in a process of its own, because the libraries hold the GIL, and crash on some files.

It is sent a path. It answers with two pickles: the meshes or an error's text, then the embedded pictures.
"""

import os
import pickle
from array import array
from typing import Any

from balloon_app.base.worker_process import become_worker


def _meshes(path: str) -> list[dict[str, Any]]:
    import assimp_py

    scene = assimp_py.import_file(
        path, assimp_py.Process_Triangulate | assimp_py.Process_PreTransformVertices
    )
    return [
        {
            "vertices": array("f", bytes(mesh.vertices)),
            "indices": array("I", bytes(mesh.indices)),
            "colours": [array("f", bytes(each)) for each in mesh.colors or ()],
            "uv": [array("f", bytes(each)) for each in mesh.texcoords or ()],
            "material": scene.materials[mesh.material_index],
        }
        for mesh in scene.meshes
    ]


def main() -> None:
    requests, answers = become_worker()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # The last words of a crash are no use to the user.
    path = pickle.load(requests)
    try:
        pickle.dump(_meshes(path), answers)
    except Exception as error:
        pickle.dump(str(error), answers)
    answers.flush()
    if path.endswith(".fbx"):
        import ufbx  # assimp-py does not hand out embedded pictures.

        scene = ufbx.load_file(path, ignore_geometry=True, ignore_animation=True)
        pictures = list(scene.texture_files)
        pickle.dump({picture.relative_filename: bytes(picture.content) for picture in pictures}, answers)
        answers.flush()
        os._exit(0)  # ufbx crashes when its scene is freed.


if __name__ == "__main__":
    main()
