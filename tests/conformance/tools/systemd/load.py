"""Prints what systemd would start for each unit file given, without starting a manager.

`systemd-analyze verify` loads the units and dumps their commands. Variables are only expanded
when a command starts, so that step is a call into systemd's own library.
"""

import ctypes
import glob
import json
import os
import re
import subprocess
import sys

library = ctypes.CDLL(glob.glob("/usr/lib/*/systemd/libsystemd-shared-*.so")[0])
library.replace_env_argv.restype = ctypes.POINTER(ctypes.c_char_p)

ESCAPES = dict(zip(b"abfnrtv", b"\a\b\f\n\r\t\v"))


def unescape(match):
    code = match[1]
    return bytes([int(code, 8) if len(code) == 3 else ESCAPES.get(code[0], code[0])])


def words(line):
    """The dump quotes a word between double quotes, with C escapes."""
    found = re.findall(rb'"((?:\\.|[^"\\])*)"|([^ ]+)', line, re.DOTALL)
    return [bare or re.sub(rb"\\([0-7]{3}|.)", unescape, quoted) for quoted, bare in found]


def expand(argv, environment):
    arrays = [(ctypes.c_char_p * (len(items) + 1))(*items, None) for items in (argv, environment)]
    expanded = library.replace_env_argv(*arrays)
    result = []
    while expanded[len(result)] is not None:
        result.append(expanded[len(result)])
    return result


def text(raw):
    """Bytes that are not UTF-8 become private-use characters, as everywhere in the harness."""
    decoded = raw.decode(errors="surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda byte: chr(ord(byte[0]) - 0xDC00 + 0xF700), decoded)


def describe(path, dump):
    # The dump does not show the `:` prefix.
    literal = re.search(rb"^ExecStart=-?:", open(path, "rb").read(), re.MULTILINE)
    environment = re.findall(rb"\n\t\tEnvironment: (.*?)(?=\n\t\t[A-Z]\w+: )", dump, re.DOTALL)
    cwd = re.search(rb"\n\t\tWorkingDirectory: ([^\n]*)", dump)[1]
    launches = []
    for line in re.findall(rb"\n\t\t\tCommand Line: ([^\n]*)", dump):
        argv = words(line) if literal else expand(words(line), environment)
        env = dict(text(entry).split("=", 1) for entry in environment)
        launches.append({"argv": [text(word) for word in argv], "env": env, "cwd": text(cwd)})
    return launches


def main(paths):
    command = ["systemd-analyze", "verify", "--man=no", "--generators=no", *paths]
    output = subprocess.run(command, env={**os.environ, "SYSTEMD_LOG_LEVEL": "debug"}, capture_output=True, check=False)
    parts = re.split(rb"\t-> Unit (\S+):", output.stdout)
    dumps = dict(zip(parts[1::2], parts[2::2]))
    loaded = [dumps.get(os.path.basename(path).encode()) for path in paths]
    json.dump([dump and describe(path, dump) for path, dump in zip(paths, loaded)], sys.stdout)


main(sys.argv[1:])
