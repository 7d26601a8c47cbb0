"""One balloon, hovering."""

from balloon_app.toy.rules.scene import ToyScene

SCENE = ToyScene("balloon", "One balloon", order=10, blurb="Poke it, shape it, pop it")
