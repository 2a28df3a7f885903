"""Classes, and functions that hand on a cache: replay steps, and compare what they give."""
