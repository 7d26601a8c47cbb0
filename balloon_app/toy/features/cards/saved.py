"""What cards add to a snapshot."""

from balloon_app.toy.features.cards.rules.banner import Banner

PART = Banner
