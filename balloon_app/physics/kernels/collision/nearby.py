"""The part of a record that contact keeps."""

from balloon_app.base.records import ADDRESS, VECTOR, record_type

# A balloon's part in contact. A body and an obstacle have one too.
NEARBY = record_type(
    kind=int,  # see `collision/records.py`
    serial=int,  # rises in the order in which things joined the world
    index=int,  # among the world's balloons and bodies
    friction=float,
    bounce=float,
    grain=float,  # m: a skin's typical edge as the tick began, or a solid's least half-width
    support=float,  # N·s, from obstacles and from what rests on them, during the last tick
    grounded=int,  # whether it can support others: it has support, and no tie presses it against them
    lag=VECTOR,  # m/s: what pushes have added to its vertices' mean velocity, and not yet to the frame's
    heading=VECTOR,  # m/s: what its centre of mass is expected to move with in this substep
    pushes=VECTOR,  # N·s: the sum of this substep's impulses...
    pushing=float,  # ...and of their sizes
    pinch=float,  # N·s: how much of the last substep's pushes on a skin was met by others
    pinned=float,  # the share of a skin that solids held back in this substep
    braced=float,  # N·s, from obstacles alone during the last tick
    heaviness=float,  # These two are explained in `pinch.py`.
    parts=int,
    tie_count=int,
    # Its meetings with itself and with obstacles, during one tick.
    meetings=ADDRESS,
    meeting_count=int,
    scan_travel=float,  # m that it may go before other obstacles can matter
    fold_travel=float,  # m that its vertices may close before it can touch itself
    # A skin's faces, in patches of LANES near neighbours.
    patch_count=int,
    faces=ADDRESS,  # int32 (patches, 3, LANES): slots
    bounds=ADDRESS,  # float32: see `collision/bounds.py`
    longest=float,  # m: the longest edge when the bounds were made...
    drift=float,  # ...and how far any vertex may have moved in the frame since
    # See `collision/folds.py`.
    limp=int,  # whether it lacks the gas to pull itself out of a tangle
    rest=ADDRESS,  # float32 (slots, 6): position and normal
    searched=ADDRESS,  # float32 (blocks, 3, LANES): the shape in which it was last searched...
    searched_reach=float,  # ...to this distance, in m...
    found=ADDRESS,  # ...and int32 (slots, 2): the faces that lay in front of each vertex and behind it, or -1
    pressed=ADDRESS,  # int32 (slots, KEPT_FACES): faces that each vertex lay against, then -1
    folded=int,  # whether `pressed` holds...
    creased=int,  # ...and has any face in it
    tangled=int,  # ticks for which the skin has been seen to cross itself
    loosened=int,  # ticks for which it may still pass through itself
    # See `sleep.py`.
    calm=int,  # ticks for which it has stayed where it was
    asleep=int,
    piled=int,  # whether it rests on or against other things that are themselves held up
    calm_points=ADDRESS,  # float32 (blocks, 3, LANES)
    calm_origin=VECTOR,
    calm_moles=float,
    calm_speed=float,  # m/s, as the last tick ended...
    gaining=int,  # ...and whether that has risen in every tick of the calm
    own_stamp=int,
    obstacle_stamp=int,
    neighbour_stamp=int,
)
