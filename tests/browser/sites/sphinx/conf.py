project = "Runbook"
html_js_files = [("https://docs.example/argvlens/embed.js", {"type": "module"})]
