"""Prove that the checks pass what is right and catch what is wrong."""
