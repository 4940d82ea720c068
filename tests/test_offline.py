"""Every test of a command is also a test that it stays off the network: see `offline` in conftest.py."""

import socket
import subprocess
import sys

import pytest


def test_a_connection_is_refused_and_recorded_here_and_in_a_child(offline):
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket() as client:
        with pytest.raises(PermissionError):
            client.connect(server.getsockname())
        script = f"import socket; socket.socket().connect({server.getsockname()})"
        assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode
    assert offline.read_text().count("socket.connect") == 2
    offline.write_text("")
