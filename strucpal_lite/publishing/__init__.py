"""From the one source of the course to the book, the slides and the students' notebooks."""
