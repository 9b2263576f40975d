"""The visibility rule, then tables, tokens and trajectories from visible events alone."""
