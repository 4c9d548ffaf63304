"""Write the history as HTML, JUnit XML, CSV and terminal tables."""
