"""What imbal tells a user while it works: notes, questions, hints at options, and progress."""
