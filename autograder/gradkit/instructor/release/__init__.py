"""Turn a course into the student zip and the autograder zips."""
