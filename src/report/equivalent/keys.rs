//! Which of the source's keys an equivalent carries.

use super::compare::Agreement;
use super::source::Source;
use super::verdict::listed;
use crate::command::{Draft, Job, Key, Role, Setting};
use crate::report::Traced;
use crate::text::{Map, Set};

#[derive(Default)]
pub(super) struct Account {
    pub carried: Vec<String>,
    pub dropped: Vec<Key>,
}

/// `missing` are the probes and hooks that did not read back.
pub(super) fn account(
    source: &Source<'_>,
    job: &Job,
    draft: &Draft,
    agreement: &Agreement,
    missing: &[&Traced],
) -> Account {
    let is_carried = |setting: Setting| match setting {
        Setting::Command | Setting::Title | Setting::Default | Setting::Expansion => true,
        Setting::Directory => agreement.lost_directory.is_none(),
        Setting::Environment | Setting::Path => agreement.lost_variables.is_empty(),
        Setting::Guard if source.parts_in(Role::Guard).next().is_none() => false,
        _ => draft.carried.contains(&setting),
    };
    let key = |name: &str, setting| Key { name: name.to_owned(), setting, loss: None };
    let mut keys = source.unit().keys.clone();
    if job.whole {
        keys.extend(job.settings.container.pod_keys.iter().cloned());
    }
    let fitted = add_fittings(&mut keys, job, draft);
    if !source.main().command.is_whole() {
        keys.retain(|key| !key.setting.is_of_main_command());
    }

    // What is lost is named even where its reader has listed no key for it.
    let mut unlisted = Vec::new();
    if source.main().command.invocations.iter().any(|invocation| invocation.stdin.is_some()) {
        unlisted.push(key("stdin", Setting::Input));
    }
    if source.is_container && source.mains.iter().map(|it| it.processes.len()).sum::<usize>() > 1 {
        unlisted.push(key("its other instances", Setting::Loop));
    }
    if agreement.lost_directory.is_some() {
        unlisted.push(key("working directory", Setting::Directory));
    }
    if !agreement.lost_variables.is_empty() {
        unlisted.push(key("environment", Setting::Environment));
    }
    unlisted
        .extend(source.parts_in(Role::Guard).map(|part| key(&part.command.name, Setting::Guard)));
    let listed: Set<Setting> = keys.iter().map(|key| key.setting).collect();
    keys.extend(unlisted.into_iter().filter(|key| !listed.contains(&key.setting)));

    let (carried, mut dropped): (Vec<Key>, Vec<Key>) =
        keys.into_iter().partition(|key| match key.setting {
            Setting::Other => fitted.get(key.name.as_str()) == Some(&true),
            setting => is_carried(setting),
        });
    let named: Set<Setting> = dropped.iter().map(|key| key.setting).collect();
    let missing = missing.iter().map(|part| key(&part.command.name, part.command.setting()));
    dropped.extend(missing.filter(|key| !named.contains(&key.setting)));

    // A key that is set twice is dropped if either is.
    let mut seen = Set::default();
    dropped.retain(|key| seen.insert(key.name.clone()));
    let carried = carried.into_iter().map(|key| key.name);
    Account { carried: carried.filter(|name| seen.insert(name.clone())).collect(), dropped }
}

/// Lists the keys that only the fittings know, such as a workload's. Gives, for each key that has
/// fittings, whether the draft carries all of them.
fn add_fittings<'a>(keys: &mut Vec<Key>, job: &'a Job, draft: &Draft) -> Map<&'a str, bool> {
    // `deploy` gives way to `deploy.replicas`.
    let outer: Set<&str> =
        job.fittings.iter().filter_map(|it| Some(it.key.split_once('.')?.0)).collect();
    keys.retain(|key| key.setting != Setting::Other || !outer.contains(key.name.as_str()));
    let mut listed: Set<String> = keys.iter().map(|key| key.name.clone()).collect();
    let mut fitted = Map::default();
    for (index, fitting) in job.fittings.iter().enumerate() {
        *fitted.entry(fitting.key.as_str()).or_insert(true) &= draft.fitted.contains(&index);
        if listed.insert(fitting.key.clone()) {
            let (name, loss) = (fitting.key.clone(), Some(fitting.loss));
            keys.push(Key { name, setting: Setting::Other, loss });
        }
    }
    fitted
}

impl Account {
    /// Takes in a neighbour's. A key that either drops is dropped.
    pub fn merge(&mut self, other: Self) {
        let mut seen = Set::default();
        self.dropped.extend(other.dropped);
        self.dropped.retain(|key| seen.insert(key.name.clone()));
        self.carried.extend(other.carried);
        self.carried.retain(|name| seen.insert(name.clone()));
    }

    pub fn dropped_names(&self) -> Vec<String> {
        self.dropped.iter().map(|key| key.name.clone()).collect()
    }

    /// A sentence for each thing that will be different, with the keys that cause it.
    pub fn sentences(&self) -> Vec<String> {
        let mut by_loss: Map<&str, Vec<String>> = Map::default();
        for key in &self.dropped {
            by_loss.entry(key.loss()).or_default().push(key.name.clone());
        }
        by_loss.iter().map(|(loss, names)| format!("Without {}, {loss}.", listed(names))).collect()
    }
}
