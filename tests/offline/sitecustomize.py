"""Makes a Python process refuse and record every use of the network. The tests put this folder on PYTHONPATH."""

import os
import sys

LOG_VARIABLE = "NNUNET_PANCREAS_TEST_NETWORK_LOG"
LOOKUPS = "socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo"
TRAFFIC = "socket.connect", "socket.sendto", "socket.sendmsg"


def refuse_network(event, arguments):
    if event in LOOKUPS or (event in TRAFFIC and arguments[0].family.name.startswith("AF_INET")):
        with open(os.environ[LOG_VARIABLE], "a", encoding="utf-8") as log:  # noqa: PTH123
            print(sys.argv, event, arguments, file=log)
        raise PermissionError(f"{event} is not allowed in the tests")


# Libraries keep quiet when they see these, and a user has neither.
for name in ("CI", "OPENVINO_TELEMETRY_OPTOUT"):
    os.environ.pop(name, None)
sys.addaudithook(refuse_network)
