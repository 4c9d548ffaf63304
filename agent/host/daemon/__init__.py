"""The daemon of `agent serve`: a job queue for a pool of phones, its HTTP API and console, and its client."""
