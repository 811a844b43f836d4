"""Grid and street maps. Importing this registers `envs.maps:Walk-v0`, an environment in which to walk one."""

import gymnasium

gymnasium.register("Walk-v0", "envs.maps.walking:WalkEnv", vector_entry_point="envs.maps.walking:WalkVectorEnv")
