"""Reading and writing tables, projects and scripts."""
