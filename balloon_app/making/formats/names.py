"""What to do about a model whose format is not read. Light to import."""

import os
from collections.abc import Iterable

from balloon_app.mesh import MODEL_SUFFIXES, PICTURE_SUFFIXES

_ADVICE = {
    (".blend",): "open it in Blender, and export it as GLB",
    (".usd", ".usda", ".usdc", ".usdz", ".abc"): "import it in Blender, and export it as GLB",
    (".step", ".stp", ".iges", ".igs", ".fcstd"): "open it in FreeCAD, and export it as STL",
    (".scad",): "open it in OpenSCAD, and export it as STL",
    (".skp",): "open it in SketchUp, and export it as STL or DAE",
    (".3ds", ".wrl", ".x3d"): "open it in MeshLab, and export it as OBJ",
    (".max", ".ma", ".mb", ".c4d", ".ztl", ".3dm", ".f3d", ".sldprt", ".dwg", ".vox"): (
        "export it as OBJ or STL from the program that made it"
    ),
    (".rar", ".7z", ".tar", ".gz", ".tgz"): "unpack it, and open the model inside",
    (".kmz",): "rename it to end in .zip",
    (".vrm",): "rename it to end in .glb",
}


def advice(names: Iterable[str]) -> tuple[str, str] | None:
    """The first of these files that can be converted, and how."""
    known = ((name, how) for name in names for ends, how in _ADVICE.items() if name.lower().endswith(ends))
    return next(known, None)


def name_problem(name: str) -> str | None:
    """Why a file of this name is not read, and what to do about it."""
    suffix = os.path.splitext(name)[1].lower()
    if suffix in MODEL_SUFFIXES + PICTURE_SUFFIXES:
        return None
    if known := advice([name]):
        return f"{suffix} files are not read: {known[1]}"
    return (
        f"its name must end in one of {', '.join(MODEL_SUFFIXES + PICTURE_SUFFIXES)}: "
        "export it as one of these from the program that made it"
    )
