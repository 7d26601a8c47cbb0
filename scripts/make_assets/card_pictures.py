"""Draws the templates' pictures into assets/cards/."""

import tempfile
from pathlib import Path

from PIL import Image

from balloon_app.cli import main
from balloon_app.toy.features.cards.templates import TEMPLATES
from balloon_app.toy.panels.pictures import SIZES, path_of

if __name__ == "__main__":
    for name in TEMPLATES:
        with tempfile.TemporaryDirectory() as folder:
            main(["render", "--template", name, "--size", "720x720", "-o", f"{folder}/card.png"])
            with Image.open(Path(folder, "card.png")) as card:
                card.resize(SIZES["cards"], Image.Resampling.LANCZOS).save(path_of("cards", name), quality=88)
