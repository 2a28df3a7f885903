"""Step 1: find each student's modules in whatever was handed in."""
