"""Boards under the metric `multi`, or with alike tiles, or with a `?` in their goal.

`variant` brings such rules into a standard form, and `solve` picks the method:

    table, lookup, index    a complete table, where the tiles have few enough arrangements
    ida                     IDA* for the rest, on one of three lower bounds:
      coarse                  under `multi`, to 16 cells: complete tables of four classes of tiles
                              (`probe` goes through its subtrees many nodes at a time)
      additive                under `single`, to 16 cells: pattern tables whose distances add up
      transport               on any board, with no table: how far the tiles must travel
    attempts, beam          solutions without a proof

Of several optimal solutions, the tables and the search both give the one whose moves take the
blank to the lowest cells first.
"""
