"""The history, written for people and their spreadsheets."""
