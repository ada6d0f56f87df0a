"""Real data; README.md beside this file gives credits and licences."""
