"""Self-play where something is hidden: rl/algorithm/regret.py, for many games at once. Read it in this order:

play.py          an iteration: sampled games, and then the network's samples
walk.py          the sampled games of one seat, a move at a time
views.py         the views that an iteration meets, with their regrets and their policy
table.py         what is kept of them for later iterations
known_states.py  the rules' answers in arrays, so that Python is asked only once
"""
