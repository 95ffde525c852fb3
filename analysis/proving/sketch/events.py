"""A way out can mostly count on luck to spare it the random events, of which there may be hundreds."""

from __future__ import annotations

from collections import Counter

from ..diagrams.space import NEXT, minus
from .legs import Post
from .rooms import Sketch
from .threads import after_their_successors

_MANY = 8  # ways for the table to go on from one post


def random_events(sketch: Sketch) -> set[Post]:
    """The table's posts that luck can pass by."""

    def after(post: Post) -> list[Post]:
        return [one for one in sketch.legs(post, True) if type(one) is Post]

    def onward(post: Post) -> list[Post]:
        """Where there are many: those at which they meet again, and enough for there always to be one."""
        if len(later := after(post)) <= _MANY or post.asks:
            return later
        ways_to = Counter(target for one in later for target in after(one))
        kept, legs, covered = list[Post](), sketch.legs(post, False), sketch.space.nothing
        for one in sorted(filter(legs.__contains__, later), key=lambda one: -ways_to[one]):
            guard = sketch.space.without(legs[one].pairs, legs[one].writes, NEXT)
            if one.is_fresh or ways_to[one] > 1 or minus(guard, covered).satisfiable():
                kept.append(one)
                covered |= guard
        return kept

    posts = {post for room in sketch.rooms.values() for post in room.posts}
    return posts.difference(after_their_successors((one for one in posts if one.is_fresh), onward))
