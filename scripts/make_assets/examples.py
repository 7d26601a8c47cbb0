"""Run the manual's examples, and keep what they draw: in docs/images/, and in the notebook's outputs."""

import ast
import base64
import io
import json
import re
import shutil
import tempfile
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import Any

from PIL import Image

from balloon_app import World
from balloon_app.render.context import headless_context
from balloon_app.render.quality import Quality
from balloon_app.ui.canvas import Canvas
from balloon_app.view.renderer import Renderer
from balloon_app.view.snapshot import Reader
from balloon_app.view.viewer import Viewer
from balloon_app.view.window import draw_frame

DOCS = Path(__file__).resolve().parents[2] / "docs"
PAGES = ("library.md", "view.md", "examples.md")
NOTEBOOK = DOCS / "lesson.ipynb"
QUALITY = 88


def run_page(page: Path) -> None:
    """Its examples share their names, in order, and write into the current folder."""
    names: dict[str, Any] = {}
    for code in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        exec(compile(code, page.name, "exec"), names)


def kept_as(drawn: Path) -> Path:
    return DOCS / "images" / f"example-{drawn.stem}.webp"


def run_notebook(notebook: dict[str, Any]) -> None:
    """Fill in each cell's outputs as Jupyter would: what it prints, and the value of its last line."""
    names: dict[str, Any] = {}
    for count, cell in enumerate((cell for cell in notebook["cells"] if cell["cell_type"] == "code"), 1):
        tree = ast.parse("".join(cell["source"]))
        last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
        with redirect_stdout(io.StringIO()) as printed:
            exec(compile(tree, f"cell {count}", "exec"), names)
            value = eval(ast.unparse(last), names) if last else None
        cell["execution_count"], cell["outputs"] = count, []
        if text := printed.getvalue():
            cell["outputs"].append({"output_type": "stream", "name": "stdout", "text": text.splitlines(True)})
        if value is not None:
            result = {"output_type": "execute_result", "execution_count": count, "metadata": {}}
            cell["outputs"].append(result | {"data": _shown(value)})


def _shown(value: Any) -> dict[str, str]:
    if isinstance(value, Image.Image):
        value.save(jpeg := io.BytesIO(), "JPEG", quality=QUALITY, subsampling=0)
        return {"image/jpeg": base64.b64encode(jpeg.getvalue()).decode()}
    return (
        {"text/html": value._repr_html_()} if hasattr(value, "_repr_html_") else {"text/plain": repr(value)}
    )


def window_picture() -> Image.Image:
    world, ctx, size = World(), headless_context(), (800, 450)
    for x, z, height in ((-0.32, 0, 0.55), (0, -0.1, 0.7), (0.32, 0.05, 0.5)):
        balloon = world.add_latex(0.28, "helium", position=(x, height, z))
        balloon.tie(balloon.knot, (x, 0, z), height - 0.17)
    world.step(90)
    target, viewer = ctx.simple_framebuffer(size), Viewer(Reader(world, None, None), None, size)
    parts = Renderer(ctx, Quality.HIGH), Canvas(ctx)
    for _ in range(3):  # The hint fades in.
        draw_frame(target, 1.0, viewer, *parts, seconds=1.0)
    return Image.frombytes("RGB", size, target.read(), "raw", "RGB", 0, -1)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for page in PAGES:
            run_page(DOCS / page)
        for drawn in Path().iterdir():
            if drawn.suffix == ".webp":
                shutil.copyfile(drawn, kept_as(drawn))
            else:
                with Image.open(drawn) as image:
                    image.save(kept_as(drawn), quality=QUALITY)
    run_notebook(notebook := json.loads(NOTEBOOK.read_text("utf-8")))
    NOTEBOOK.write_text(json.dumps(notebook, indent=1, ensure_ascii=False) + "\n", "utf-8", newline="\n")
    window_picture().save(DOCS / "images" / "view-window.webp", quality=QUALITY)


if __name__ == "__main__":
    main()
