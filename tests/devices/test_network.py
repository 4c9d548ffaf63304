import pytest

from devices.network import is_loopback


@pytest.mark.parametrize(
    "host", ["localhost", "LOCALHOST.:80", "model.localhost", "127.0.0.2:1", "[::1]", "[::ffff:127.0.0.1]", "0.0.0.0"]
)
def test_this_machine_under_any_name(host):
    assert is_loopback(f"http://{host}/v1")


@pytest.mark.parametrize(
    "host", ["localhost.example.com", "127.0.0.1.example.com", "192.0.2.1", "example.com/localhost"]
)
def test_other_machines(host):
    assert not is_loopback(f"http://{host}/v1")
