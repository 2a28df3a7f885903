"""Grade a whole class: in parallel, resumably, with the late policy."""
