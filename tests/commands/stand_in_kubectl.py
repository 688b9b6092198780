"""A client whose kubectl is a function, for the steps of `apply` that only read."""

import json
from unittest.mock import patch

from gen.files.programs import Finished
from gen.kubectl.client import Kubectl, failure


class Answering(Kubectl):
    """`answer` gets a call's arguments. It returns the JSON, the text of an error, or None for NotFound."""

    def __init__(self, answer, version="v1.34.3"):
        with patch("gen.kubectl.client.find_program"):
            super().__init__(context="prod")
        self.server_version = version
        self.answer, self.calls = answer, []

    def run(self, *arguments, check=True, **_):
        self.calls.append(arguments)
        answer = self.answer(*arguments) or "Error from server (NotFound): not found"
        if not isinstance(answer, str):
            return Finished("kubectl", 0, json.dumps(answer).encode(), "")
        finished = Finished("kubectl", 1, b"", answer)
        if check:
            raise failure(finished)
        return finished
