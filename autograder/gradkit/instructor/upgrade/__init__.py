"""Bring a course that `gradkit init` made up to date with the built-in one."""
