# shellcheck shell=bash disable=SC2154
# Builds the documentation sites of tests/browser/sites into target/sites. It needs setup.sh.

sources=$PWD/tests/browser/sites
sites=$PWD/target/sites

from_pypi() {
  [[ -d $tools/python ]] || python3 -m venv "$tools/python"
  "$tools/python/bin/pip" install --quiet "$@"
}

build_mdbook() {
  has mdbook || from_conda mdbook || from_cargo mdbook
  mdbook build "$sources/mdbook" --dest-dir "$sites/mdbook"
}

build_mkdocs() {
  from_pypi 'mkdocs-material==9.*'
  "$tools/python/bin/mkdocs" build --quiet --config-file "$sources/mkdocs/mkdocs.yml" --site-dir "$sites/mkdocs"
}

build_sphinx() {
  from_pypi sphinx
  "$tools/python/bin/sphinx-build" --quiet "$sources/sphinx" "$sites/sphinx"
}

# Docusaurus wants its packages beside the site, so it is built from a copy.
build_docusaurus() {
  local copy=$tools/docusaurus
  mkdir -p "$copy"
  cp -R "$sources/docusaurus/." "$copy"
  [[ -d $copy/node_modules ]] || npm install --no-audit --no-fund --prefix "$copy" \
    @docusaurus/core@3 @docusaurus/preset-classic@3 react@19 react-dom@19
  NO_UPDATE_NOTIFIER=1 "$copy/node_modules/.bin/docusaurus" build "$copy" --out-dir "$sites/docusaurus"
}
