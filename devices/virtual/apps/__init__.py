"""The apps that the virtual phone plays."""
