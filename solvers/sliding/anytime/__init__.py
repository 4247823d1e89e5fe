"""Boards of any size: a solution at once, then shorter ones, and a proof where there is time.

Everything here works in a frame. A board is a uint16 array of `homes`, the home of the tile in each
cell, and a solution is an array of the blank's moves.
"""
