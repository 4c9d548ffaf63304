"""The routes under /api, one module for each subject."""

from agent.host.daemon.routes import archives, devices, flows, jobs, recordings, reviews, runs

ROUTERS = [module.router for module in (devices, jobs, archives, flows, recordings, reviews, runs)]
