"""All that students do not get: the course, its reference, and the commands that use them."""
