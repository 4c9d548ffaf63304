import pytest


@pytest.fixture
def show(virtual, install):
    """Installs and opens an app whose first page is `layout(app, page)`."""

    def show(layout):
        app = install(lambda app, page: layout(app, page))  # a bound method would not get the app
        virtual.launch(app.package)
        return app

    return show


@pytest.fixture(params=["task", "written flow"])
def do(request, agent, write):
    """Does one step, such as `do("tap", "Continue")`, as a task or as a flow written by hand."""

    def do(verb, words):
        if request.param == "task":
            return agent.run(f"{verb} {words}")
        kind = "do: set" if verb == "set" else f"{verb}:"
        return agent.replay(write(f"steps:\n- {kind} {words}"))

    return do
