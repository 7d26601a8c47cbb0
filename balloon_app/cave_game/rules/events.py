"""What happened during a tick of the cave game. Sound and the window react to these."""

from enum import StrEnum


class CaveEventKind(StrEnum):
    """The toy's TAP, POP, BUMP, SPIKE, FLATTEN, APPEAR, RUB, INFLATE and the like happen here too."""

    # Emitted once.
    CHECKPOINT = "checkpoint"  # one lights up
    ESCAPE = "escape"  # the exit is reached
    DEAD_END = "dead_end"  # fairy lights set off
    SHOVE = "shove"  # a bump pushes off the rock
    CUSHION = "cushion"  # a bump takes a hazard's blow
    GRIP = "grip"  # a spike bites into the rock
    GAS_LOW = "gas_low"
    GAS_FULL = "gas_full"
    LESSON = "lesson"  # the player did what the prompt asked
    STALACTITE_CRACK = "stalactite_crack"  # warning: it is about to fall
    STALACTITE_SHATTER = "stalactite_shatter"
    MUD_SWELL = "mud_swell"  # warning: a bubble starts to grow
    MUD_BURST = "mud_burst"
    MUD_SPLAT = "mud_splat"  # on the balloon
    SPIDER_HISS = "spider_hiss"  # warning: it is about to drop
    SPIDER_DROP = "spider_drop"
    SPIDER_KNOCKED = "spider_knocked"
    GUST_WARNING = "gust_warning"  # warning: a draught is about to blow
    DRIP = "drip"  # a drop lands
    FIREFLY = "firefly"  # one joins the balloon
    SQUEEZED = "squeezed"  # it is through a crack
    GEYSER_BLAST = "geyser_blast"
    GATE_CLICK = "gate_click"  # a tooth of its ratchet
    GATE_OPEN = "gate_open"
    LANTERN_TAKEN = "lantern_taken"
    BRAMBLE_WITHER = "bramble_wither"
    WEB_TWANG = "web_twang"  # it throws the balloon back
    WEB_TEAR = "web_tear"
    FLOOD_BREAKS = "flood_breaks"  # warning: the water is coming

    # Emitted on every tick for as long as they last, and only near the balloon.
    VENT = "vent"
    REFILL = "refill"  # strength is how full the tank is
    DRAUGHT = "draught"
    SPIDER_WALK = "spider_walk"
    MUD_SIMMER = "mud_simmer"
    FAIRY = "fairy"  # guide lights are flying
    FLOOD = "flood"  # throughout the chase; strength is how fast the water rises
    HELD_UNDER = "held_under"  # strength is how near the balloon is to bursting
    DAYLIGHT = "daylight"  # the wind and birds beyond the exit
