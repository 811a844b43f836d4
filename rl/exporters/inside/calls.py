"""JavaScript's way in. What passes is JSON text, which neither side has to free."""

import json
from typing import Any

from envs.errors import UserError
from envs.user_code import describe_failure
from rl.exporters.inside.answers import load_answers


class Calls:
    """The first call is `load`. Any other names a method of `Answers`."""

    def __call__(self, name: str, given: str) -> str:
        try:
            return json.dumps({"result": self._result(name, json.loads(given))}, allow_nan=False)
        except UserError as error:
            return json.dumps({"error": str(error)})
        except Exception as error:  # such as an answer that no reader checks
            return json.dumps({"error": f"Nought {describe_failure(error)}"})

    def _result(self, name: str, given: list[Any]) -> Any:
        if name == "load":
            self._answers = load_answers(*given)
            return None
        return getattr(self._answers, name)(*given)
