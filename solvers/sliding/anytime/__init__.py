"""Boards of any size: a solution at once, then shorter ones, and a proof where there is time.

Everything here works in a frame. A board is a uint16 array of `homes`, the home of the tile in each
cell, and a solution is an array of the blank's moves.

`attempts` is the way in, and `schedule` gives each attempt its time. `placement` finds the first
solution. Shorter ones come from `beam`, which `network` scores, or on larger boards from `tour`,
which `energy` scores. `ida` seeks a proof where there are no tables.
"""
