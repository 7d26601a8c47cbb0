"""What cards add to a snapshot."""

from balloon_app.toy.features.cards.card import Card
from balloon_app.toy.features.cards.rules.banner import Banner
from balloon_app.toy.features.cards.rules.prints import Prints

PART = (Banner, Prints, Card)
