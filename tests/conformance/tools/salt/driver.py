"""Applies each N.sls, and writes N.error where Salt rejects it."""

import os
import sys
from pathlib import Path

import salt.config
import salt.state

options = salt.config.minion_config(None)
options.update(
    file_client="local",
    id="minion",
    cachedir=os.path.abspath("cache"),
    extension_modules=os.path.abspath("modules"),
    grains={"shell": "/bin/sh", "os": "Debian", "os_family": "Debian", "kernel": "Linux"},
    pillar={},
)
minion = salt.state.HighState(options)
minion.push_active()


def apply(path: str) -> list[str]:
    """Gives the errors that kept the file's states from running."""
    states, errors = minion.render_state(path, "base", set(), None, local=True)
    if errors:
        return errors
    try:
        results = minion.state.call_high(states)
    except ValueError as error:
        # Salt itself fails so on a mapping among `names`, before any state runs.
        return [str(error)]
    if not isinstance(results, dict):
        return results
    comments = [result["comment"] for result in results.values()]
    return [comment for comment in comments if comment.startswith("An exception occurred")]


for case in range(int(sys.argv[1])):
    os.environ["PROBE_CASE"] = str(case)
    if errors := apply(os.path.abspath(f"{case}.sls")):
        Path(f"{case}.error").write_text(str(errors))
