"""Step 3: compare what came back with what is right, and name the mistake."""
