"""Step 5: results as terminal text, HTML, CSV and Gradescope JSON."""
