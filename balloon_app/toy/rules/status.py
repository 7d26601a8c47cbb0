"""What the on-screen controls show."""

from dataclasses import dataclass, field

from balloon_app.mesh.skin import Skin
from balloon_app.physics.balloon import AnyMaterial
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.needs import Refusals
from balloon_app.toy.rules.options import TypedStore


@dataclass(frozen=True, kw_only=True)
class BalloonStatus(BalloonDef):
    """A definition, with readings."""

    key: int
    warning: float  # 0..1; it bursts at 1
    pressure: float  # Pa above the outside
    volume: float  # m³
    skin: Skin  # the solver's: unstretched, if it is of real rubber
    material: AnyMaterial
    limp: bool
    tied: bool

    @staticmethod
    def of(balloon: LiveBalloon) -> "BalloonStatus":
        return BalloonStatus(
            **vars(balloon.definition),
            key=balloon.key,
            warning=balloon.warning,
            pressure=balloon.physics.overpressure,
            volume=balloon.volume,
            skin=balloon.physics.skin,
            material=balloon.physics.material,
            limp=balloon.limp,
            tied=balloon.tied,
        )


@dataclass(frozen=True)
class Status:
    scene: str
    balloon_count: int
    balloon: BalloonStatus | None  # the one last touched
    score: int | None = None
    best: int | None = None
    caption: str = ""
    options: TypedStore = field(default_factory=TypedStore)  # the tools'
    can_undo: bool = False
    can_redo: bool = False
    of_scene: object = None  # see SceneRules.status
    refusals: Refusals = field(default_factory=dict)
    just_popped: bool = False  # so a replay is on offer
