"""The few things that matter in each scene, for the first page of the help. A scene lists their names."""

from typing import NamedTuple


class Topic(NamedTuple):
    title: str
    words: str  # An action's name in braces shows its key.
    picture: str = ""  # in assets/help/, if not the topic's own name


TOPICS = {
    "poke": Topic("Poke it", "Press to dent it. A quick click bats it away"),
    "pinch": Topic("Stretch and throw", "Drag it with the right button"),
    "size": Topic("Blow it up", "Hold {inflate} or {deflate} or scroll"),
    "bumps": Topic("Bumps and spikes", "{region_4} {region_3} {region_2} {region_1} with or without Shift"),
    "pop": Topic("Pop it", "Use the pin, then {replay} for slow motion"),
    "material": Topic("Change its material", "Press {stuff} for latex, foil or water"),
    "fan": Topic("Blow them about", "Choose Fan, and hold the button down"),
    "sweep": Topic("Pop a row", "Choose Pin, and sweep it through them"),
    "string": Topic("Tie it to something", "With String, drag from one balloon to another thing"),
    "length": Topic("Longer, shorter, cut", "Drag a string's bead up or down. A swipe cuts it"),
    "furniture": Topic("Move the furniture", "Drag a piece. The right button lifts it"),
    "bear": Topic("Lift the bear", "Tie three helium balloons to its basket"),
    "rug": Topic("Make it cling", "Rub it on the rug, then take it to a wall"),
    "hoop": Topic("Score", "Bat one through the hoop, and mind the cactus"),
    "wade": Topic("Wade in", "Drag a beach ball through them. {reset} fills the net"),
    "bat": Topic("Keep it up", "Each tap scores one, until a balloon lands"),
    "more": Topic("It gets harder", "A wind rises at 5, and another balloon joins at 10"),
    "pump": Topic("Pump it up", "Click the flat balloon. It needs a thin tail"),
    "twist": Topic("Twist a bubble", "Click the balloon. A click on a twist takes it out again"),
    "lock": Topic("Lock two twists", "Drag one onto the other"),
    "guide": Topic("Follow a guide", "Yellow marks show the way. Show me does it for you"),
    "figures": Topic("Make another", "Finished figures stay. Click one to work on it again"),
    "dog": Topic("Play with it", "Throw it, draw on it, or pop a single bubble"),
    "sliders": Topic("See the forces", "Move the sliders, and show the strain under View"),
    "experiment": Topic("Take over", "It runs by itself until you move its slider"),
    "disturb": Topic("Disturb it", "Poke the balloon, and watch the reading move", "poke"),
    "readings": Topic("Keep the readings", "Export CSV writes them beside the theory"),
    "words": Topic("Words", "Type, and the letters inflate"),
    "draw": Topic("Draw", "Draw all the way round a shape"),
    "picture": Topic("Picture", "Drop a photo or a drawing on the window"),
    "decorate": Topic("Decorate", "Add ink, stickers, words or a face"),
    "garland": Topic("Garland", "Draw a line, and balloons inflate along it"),
    "card": Topic("Card", "Save it as a clip or a picture to send"),
}
MAKING = ("words", "draw", "picture", "decorate", "garland", "card")  # behind the Make door, in any scene
