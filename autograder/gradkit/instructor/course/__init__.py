"""A course folder, read: settings, reference solutions, checks and known mistakes."""
