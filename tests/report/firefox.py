"""Print a page in real Firefox, through its own remote protocol on the loopback interface."""

import base64
import json
import socket
import subprocess
import time

from tests.helpers import program

PREFERENCES = {
    "marionette.port": 0,
    # No name is looked up, so nothing leaves the machine.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


def printed_by_firefox(page, folder):
    (profile := folder / "profile").mkdir()
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [program("firefox-esr"), "--headless", "--marionette", "--profile", profile]
    env = {"HOME": str(folder), "PATH": "/usr/bin:/bin"}
    with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as firefox:
        try:
            with socket.create_connection(("127.0.0.1", _port(profile)), 120) as connection:
                stream = connection.makefile("rwb")
                _received(stream)
                _ask(stream, "WebDriver:NewSession", {})
                _ask(stream, "WebDriver:Navigate", {"url": page.as_uri()})
                return base64.b64decode(
                    _ask(stream, "WebDriver:Print", {"shrinkToFit": False})["value"]
                )
        finally:
            firefox.terminate()


def _port(profile):
    told, deadline = profile / "MarionetteActivePort", time.monotonic() + 120
    while not (told.exists() and told.read_text()):
        assert time.monotonic() < deadline, "Firefox did not start"
        time.sleep(0.1)
    return int(told.read_text())


def _ask(stream, name, arguments):
    message = json.dumps([0, 1, name, arguments]).encode()
    stream.write(b"%d:%s" % (len(message), message))
    stream.flush()
    _, _, error, answer = _received(stream)
    assert error is None, error
    return answer


def _received(stream):
    length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
    return json.loads(stream.read(int(length)))
