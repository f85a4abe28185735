//! A container's mounts, and the volumes of its pod that they need.

use super::fit::Fitter;
use super::project::{self, Holding};
use super::spell::Syntax;
use super::workload::dns_label;
use crate::command::{Fields, Mount, Storage};
use crate::syntax::shell;
use crate::text::{Hole, Stage, Text};
use crate::toolkit::fittings::{Patchwork, amounts};

/// The source of a volume that has the files of a Secret or a ConfigMap.
fn files_of(is_secret: bool, name: &str) -> Patchwork {
    let mut source = Patchwork::default();
    let path = if is_secret { "secret.secretName" } else { "configMap.name" };
    source.add_at(path, Fields::string(name));
    source
}

impl Fitter<'_> {
    pub(super) fn add_mount(&mut self, mount: &Mount) -> Option<()> {
        if let Storage::Project(path) = &mount.storage
            && let Some(holding) = project::holding(path, mount)
        {
            self.add_project_mount(mount, path.as_str(), &holding);
            return Some(());
        }
        let target = mount.target.written();
        let last_part = target.rsplit('/').find(|part| !part.is_empty()).unwrap_or_default();
        let (name, source) = match &mount.storage {
            Storage::Host(path) if path.as_str().starts_with('~') => {
                (last_part, self.path_below("home_dir", &path.after(1)))
            }
            Storage::Host(path) => (last_part, self.host_path(path)),
            Storage::Project(path) => {
                let relative = match path.as_str() {
                    "." | "./" => Text::new(),
                    own if own.starts_with("./") => path.after(1),
                    _ => Text::concat([&"/".into(), path]),
                };
                (last_part, self.path_below("project_dir", &relative))
            }
            Storage::Volume { name, is_external } => {
                if !is_external {
                    self.seeded.push(target.clone());
                }
                (name.as_str(), self.claim(name, *is_external))
            }
            Storage::Scratch(_) => {
                self.seeded.push(target.clone());
                (last_part, Fields::map([("emptyDir", Fields::Map(Vec::new()))]))
            }
            Storage::Memory(size) => {
                let mut source = Patchwork::default();
                source.add_at("emptyDir.medium", Fields::string("Memory"));
                if let Some(size) = size.map(amounts::spell_kubernetes_bytes) {
                    source.add_at("emptyDir.sizeLimit", Fields::string(&size));
                }
                (last_part, source.into_fields())
            }
            Storage::Files { is_secret, name, key } => {
                (name.as_str(), self.files(*is_secret, name, key.as_deref()?))
            }
        };
        let is_shareable = matches!(mount.storage, Storage::Volume { .. } | Storage::Files { .. });
        let volume = self.around.add_volume(name, source, is_shareable);
        let key = match &mount.storage {
            Storage::Files { key, .. } => key.as_deref(),
            _ => None,
        };
        self.mount(&volume, key, mount);
        Some(())
    }

    /// `key` picks one file of the volume.
    fn mount(&mut self, volume: &str, key: Option<&str>, mount: &Mount) {
        let mut entry = Patchwork::default();
        entry.add("name", Fields::string(volume));
        entry.add("mountPath", Fields::Text(mount.target.clone()));
        if let Some(key) = key {
            entry.add("subPath", Fields::string(key));
        }
        if mount.is_read_only {
            entry.add("readOnly", Fields::plain("true"));
        }
        self.container.push_at("volumeMounts", entry.into_fields());
    }

    /// Objects are named after the path, so that services which share it share them too.
    fn add_project_mount(&mut self, mount: &Mount, path: &str, holding: &Holding<'_>) {
        let label = dns_label(path);
        let Holding::File { name, is_private, is_script } = *holding else {
            let claim = dns_label(&format!("{label}-dir"));
            self.assume(format!("the claim `{claim}` is given what `{path}` holds"));
            let source = self.claim(&claim, false);
            let volume = self.around.add_volume(&claim, source, true);
            return self.mount(&volume, None, mount);
        };
        let kind = if is_private { "secret generic" } else { "configmap" };
        let file = shell::quote_str(path);
        self.assume(format!("you run `kubectl create {kind} {label} --from-file={file}`"));
        if !mount.is_read_only {
            self.assume(format!("nothing writes to `{}`", mount.target.written()));
        }
        let mut source = files_of(is_private, &label);
        if is_script {
            source.add_at("configMap.defaultMode", Fields::plain("0755"));
        }
        let volume = self.around.add_volume(&label, source.into_fields(), true);
        self.mount(&volume, Some(name), mount);
    }

    /// A path under a folder that only the machine knows, and that `variable` stands for.
    fn path_below(&mut self, variable: &'static str, rest: &Text) -> Fields {
        self.folders.insert(variable);
        let folder = Text::hole(Hole::new(Stage::Tool, variable, variable.into()));
        self.host_path(&Text::concat([&folder, rest]))
    }

    fn host_path(&mut self, path: &Text) -> Fields {
        self.around.is_exclusive = true;
        self.host_paths.push(match self.syntax {
            Syntax::Plain => path.with_placeholders(),
            Syntax::WithVariables => {
                path.render(&str::to_owned, &|it| format!("${{var.{}}}", it.name))
            }
        });
        Fields::map([("hostPath", Fields::map([("path", Fields::Text(path.clone()))]))])
    }

    fn claim(&mut self, name: &str, is_external: bool) -> Fields {
        let name = dns_label(name);
        self.around.is_exclusive = true;
        if is_external {
            self.assume(format!("the claim `{name}` exists"));
        } else {
            self.assume(format!("1Gi on one node is enough for `{name}`"));

            self.around.claims.insert(name.clone());
        }
        Fields::map([(
            "persistentVolumeClaim",
            Fields::map([("claimName", Fields::string(&name))]),
        )])
    }

    fn files(&mut self, is_secret: bool, name: &str, key: &str) -> Fields {
        let name = dns_label(name);
        let kind = if is_secret { "Secret" } else { "ConfigMap" };
        self.assume(format!("the {kind} `{name}` holds the source's `{key}`"));
        files_of(is_secret, &name).into_fields()
    }
}
