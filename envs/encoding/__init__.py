"""From any ordinary state to a flat vector of numbers, for a class that has no `observe` and no `board_rows`.

`samples` plays random games, `layout` decides from them where each part of a state goes, `seats` tests which parts are
about the players, and `encoder` writes states down by that layout, with a class of `parts` for each kind of `values`.
"""
