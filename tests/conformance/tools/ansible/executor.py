"""Runs tasks through ansible-core's own classes, in this process.

The loader, the task parser, the variable manager, the task executor, the action plugins and the
`command` and `stat` modules are the real ones. The only shortcut is that a module's `main` is called
here, where Ansible would pack it up and start another Python.
"""

import contextlib
import io
import json
import os
from unittest import mock

from ansible import release
from ansible.plugins import loader as plugins

plugins.init_plugin_loader()

from ansible.executor.task_executor import TaskExecutor  # noqa: E402
from ansible.inventory.manager import InventoryManager  # noqa: E402
from ansible.module_utils import basic  # noqa: E402
from ansible.modules import command, stat  # noqa: E402
from ansible.parsing.dataloader import DataLoader  # noqa: E402
from ansible.playbook.play import Play  # noqa: E402
from ansible.playbook.play_context import PlayContext  # noqa: E402
from ansible.plugins.action import ActionBase  # noqa: E402
from ansible.vars.manager import VariableManager  # noqa: E402

IS_2_18 = release.__version__.startswith("2.18.")
if IS_2_18:
    from ansible.module_utils.common.json import AnsibleJSONEncoder

    TaskContext = contextlib.nullcontext

    def patch_module_args(arguments):
        encoded = json.dumps({"ANSIBLE_MODULE_ARGS": arguments}, cls=AnsibleJSONEncoder)
        return mock.patch.object(basic, "_ANSIBLE_ARGS", encoded.encode())

else:
    from ansible._internal._task import TaskContext
    from ansible.module_utils.testing import patch_module_args


def execute_module(action, task_vars, module_name=None, **_):
    module_name = module_name or action._task.action
    arguments, environment = action._task.args, {}
    action._update_module_args(module_name, arguments, task_vars)
    action._compute_environment_string(environment)
    variables = {name: str(value) for name, value in environment.items()}
    output, directory = io.StringIO(), os.getcwd()
    with patch_module_args(arguments), mock.patch.dict(os.environ, variables):
        with contextlib.redirect_stdout(output), contextlib.suppress(SystemExit):
            (stat if module_name.endswith("stat") else command).main()
    os.chdir(directory)
    result = json.loads(output.getvalue())
    if "stdout" in result:
        result["stdout_lines"] = result["stdout"].splitlines()
    kept = ("failed", "changed", "msg", "rc", "stdout", "stdout_lines", "stat")
    return {key: result[key] for key in kept if key in result}


class Run:
    """The play in a file, or the file's tasks in a play of their own."""

    def __init__(self, path):
        self.loader = DataLoader()
        document = self.loader.load_from_file(path, **({} if IS_2_18 else {"trusted_as_template": True}))
        if "hosts" not in document[0]:
            document = [{"hosts": "localhost", "tasks": document}]
        self.variables = VariableManager(self.loader, inventory)
        self.play = Play.load(document[0], variable_manager=self.variables, loader=self.loader)

    def tasks(self):
        blocks = self.play.compile() + self.play.handlers
        return [task for block in blocks for task in block.get_tasks() if task.action != "meta"]

    def execute(self, task):
        task_vars = self.variables.get_vars(play=self.play, host=host, task=task)
        context = PlayContext(self.play)
        context.connection = "local"
        stdin = [None] if IS_2_18 else []
        rest = [self.loader, plugins, mock.Mock(), self.variables]
        with TaskContext(task):
            return TaskExecutor(host, task, task_vars, context, *stdin, *rest).run()

    def remember(self, facts):
        self.variables.set_nonpersistent_facts(host.name, facts)


ActionBase._execute_module = execute_module
inventory = InventoryManager(DataLoader(), "localhost,")
host = inventory.get_host("localhost")
host.set_variable("ansible_connection", "local")
