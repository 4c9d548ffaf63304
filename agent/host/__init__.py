"""Share phones between jobs and programs: the pool, the farm, the daemon, the cluster, MCP and pytest."""
