"""One module for each `gradkit` command. Each imports the engine only when it runs."""
