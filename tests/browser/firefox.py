"""The machine's own Firefox, by WebDriver BiDi. Playwright can drive only a build of its own."""

import json
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

LISTENING = "WebDriver BiDi listening on "


class Tab:
    def __init__(self, socket):
        self._socket, self._numbers, self.errors = socket, count(), []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": (number := next(self._numbers)), "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(timeout=60))).get("id") != number:
            self.errors += [reply["params"]["text"]] * (reply["params"]["level"] == "error")
        assert reply["type"] == "success", reply
        return reply["result"]

    def visit(self, path, width):
        self._send("browsingContext.setViewport", context=self._context, viewport={"width": width, "height": 800})
        self._send("browsingContext.navigate", context=self._context, url=path.as_uri(), wait="complete")

    def call(self, function):
        script = f"(async () => JSON.stringify(await ({function})() ?? null))()"
        reply = self._send("script.evaluate", expression=script, target={"context": self._context}, awaitPromise=True)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])


@contextmanager
def launched(program, profile, theme):
    override = {"dark": 0, "light": 1}[theme]
    (profile / "user.js").write_text(f'user_pref("layout.css.prefers-color-scheme.content-override", {override});')
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if LISTENING in line).split(LISTENING)[1].strip()
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
