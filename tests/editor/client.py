"""Talks to a running editor as its page does."""

import json
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import unity_bridge as ub

GUARD, VOLLEY = "Assets/Machines/Guard.asset", "Assets/Graphs/Volley.asset"
SENTRY, INNKEEPER, PATROL = "Assets/Trees/Sentry.asset", "Assets/Dialogs/Innkeeper.asset", "Assets/Behavior3/Guard.b3"
EVERY_SYSTEM = [VOLLEY, GUARD, SENTRY, INNKEEPER, PATROL]


class RefusedError(Exception):
    pass


class Tab:
    def __init__(self, server, asset):
        self.server, self.asset, self.state = server, asset, {}

    def request(self, method, path, body=None, headers=None):
        address = urlsplit(self.server.url)
        connection = HTTPConnection(address.hostname, address.port, timeout=30)
        try:
            connection.request(method, path if path.startswith("/") else address.path + path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def call(self, name, **body):
        body = {"asset": self.asset, "revision": self.state.get("revision"), **body}
        status, data = self.request("POST", f"api/{name}", json.dumps(body))
        assert status in (200, 400, 409), data
        answer = json.loads(data)
        if status != 200:
            self.state = answer.get("state", self.state)
            raise RefusedError(answer["error"]["message"])
        if "unsaved" in answer:
            self.state = answer
        return answer

    def edit(self, edit, **arguments):
        return self.call("edit", edits=[{"edit": edit, **arguments}])["added"][0]

    def set(self, label, field, value):
        self.edit("Set", element=self.id(label), field=field, value=value)

    def add(self, title, parent=None):
        entries = self.call("palette", parent=parent or self.state["main"])["entries"]
        return self.edit(**next(entry["add"] for entry in entries if entry["title"] == title))

    def fields(self, id):
        return {str(row["name"]): row for row in self.call("form", element=id)["fields"]}

    @property
    def model(self):
        return self.server._calls.workspace.asset(self.asset).model

    @property
    def elements(self):
        return [element for element in ub.describe(self.model).elements if element.kind != "remark"]

    def id(self, label):
        return next(element.id for element in self.elements if label in (element.label, element.id))


@contextmanager
def editing(project, asset, **options):
    with ub.edit(project / asset, browser=False, **options) as server:
        tab = Tab(server, asset)
        tab.call("open")
        yield tab
