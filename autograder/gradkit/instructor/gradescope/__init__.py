"""What runs inside an autograder zip, on Gradescope or under `otter run`."""

BUNDLE = "gradkit_source"  # the folder under files/ that holds the engine and the course
PLUGINS = f"{__name__}.plugin"
