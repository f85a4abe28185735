site_name: Runbook
site_url: https://runbook.example/
theme:
  name: material
  font: false
  features: [navigation.instant]
  palette:
    - { scheme: default, toggle: { icon: material/weather-night, name: Dark } }
    - { scheme: slate, toggle: { icon: material/weather-sunny, name: Light } }
markdown_extensions:
  - pymdownx.blocks.html
  - pymdownx.superfences
extra_javascript:
  - path: https://docs.example/argvlens/embed.js
    type: module
