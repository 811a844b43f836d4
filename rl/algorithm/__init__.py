"""The algorithm as the papers describe it, in plain Python. Read it in this order:

tree.py       a node, its moves, and how a value is backed up
formulas.py   the scores by which moves are selected
selection.py  what a selection rule is; puct.py, gumbel.py and chance.py make one of each formula
search.py     Monte Carlo tree search, one position at a time, with the rule as an argument
several.py    the same search where each player has a result of their own
trace.py      one simulation of such a search, told step by step
targets.py    what the network should learn from a search, and from a game
loss.py       how far the network is from that
regret.py     what takes the search's place where something is hidden

Training runs compiled versions, in rl/search, rl/learn and rl/nets. Tests hold each of them to what is written here.
"""
