//! What an `exec`'s attributes say of how it runs.

mod condition;

use super::catalogue::{Exec, Setting as Attribute};
use super::evaluate::{Evaluator, Reach};
use super::value::{Data, Mark, Value};
use super::windows;
use crate::command::{
    Accepted, Condition, FileTest, Output, Setting, Settings, Tries, Unit, Variable, Windows,
};
use crate::text::{Set, Text, listed};

/// The unit of a resource, from each `exec` that its titles, turns or instances declare.
pub fn unit(evaluator: &mut Evaluator<'_, '_>, turns: &[Exec]) -> Unit {
    let mut unit = Unit { adds_shell_if_needed: true, ..Unit::default() };
    let mut reached = turns.iter().filter(|exec| exec.reach != Reach::Never);
    let exec = reached.next().unwrap_or(&turns[0]);
    unit.settings = read(evaluator, exec, &mut unit);
    for later in reached {
        let settings = read(evaluator, later, &mut unit);
        unit.later_turns.push(settings);
    }
    match evaluator.catalogue.open_loops.get(&exec.range.start).map(Vec::as_slice) {
        Some([Some(only)]) => {
            unit.open_loop = Some(only.clone());
            unit.add("each", Setting::Loop);
        }
        Some(_) => unit.add_other("each", "it runs once, and not for each item"),
        None => {}
    }
    unit.is_under_condition = turns.iter().any(|exec| exec.reach == Reach::Maybe);

    unit
}

/// Adds the resource's keys to `unit`.
fn read(evaluator: &mut Evaluator<'_, '_>, exec: &Exec, unit: &mut Unit) -> Settings {
    let conditions: Option<Vec<Condition>> = exec.conditions.iter().rev().cloned().collect();
    let settings =
        Settings { condition: conditions.and_then(Condition::all), ..Settings::default() };
    let mut reader = Reader { evaluator, exec, unit, settings };
    if let Some(title) = &exec.title {
        reader.settings.title = Some(reader.text(&title.value));
    }
    let mut seen = Set::default();
    for attribute in exec.settings.iter().filter(|attribute| seen.insert(&attribute.name)) {
        reader.attribute(attribute);
    }
    reader.settings
}

struct Reader<'r, 'a, 'o> {
    evaluator: &'r mut Evaluator<'a, 'o>,
    exec: &'r Exec,
    unit: &'r mut Unit,
    settings: Settings,
}

impl Reader<'_, '_, '_> {
    fn attribute(&mut self, attribute: &Attribute) {
        let name = attribute.name.as_str();
        if matches!(attribute.value.data, Data::Sensitive(_)) {
            self.settings.output = Output::Never;
            self.unit.add("Sensitive", Setting::Output);
        }
        let value = attribute.value.unwrapped();
        let setting = match value.data {
            Data::Undef => Ok(Setting::Default),
            _ => self.setting(name, value),
        };
        match setting {
            Ok(setting) => self.unit.add(name, setting),
            Err(loss) => self.unit.add_other(name, loss),
        }
        match setting {
            Ok(Setting::Order | Setting::Default | Setting::OpenEnvironment) | Err(_) => {}
            Ok(_) => self.note_defaults(attribute),
        }
    }

    /// The setting that the attribute has given, or what is different without it.
    fn setting(&mut self, name: &str, value: &Value) -> Result<Setting, &'static str> {
        Ok(match name {
            "command" | "name" | "provider" => Setting::Command,
            "cwd" => Setting::Directory,
            "onlyif" | "unless" if value.items().is_empty() => Setting::Default,
            "onlyif" | "unless" => Setting::Guard,
            "refresh" => Setting::Hook,
            "environment" => self.environment(value)?,
            "path" => self.path(value),
            "user" => {
                self.settings.user = Some(self.text(value));
                Setting::User
            }
            "group" => {
                self.settings.group = Some(self.text(value));
                Setting::Group
            }
            "umask" => {
                self.settings.umask = Some(self.text(value));
                Setting::Umask
            }
            "creates" => {
                let test = |path| FileTest { path, is_pattern: false };
                self.settings.creates = self.texts(value).into_iter().map(test).collect();
                Setting::Creates
            }
            "returns" => self.returns(value)?,
            "timeout" if value.known() == Some("0") => Setting::Default,
            "timeout" => {
                self.settings.timeout = Some(self.text(value));
                Setting::Timeout
            }
            "tries" | "try_sleep" => self.tries(),
            "refreshonly" => match flag(value) {
                Some(true) => {
                    self.settings.only_when_notified = true;
                    Setting::Notified
                }
                Some(false) => Setting::Default,
                None => return Err("it runs every time, whatever that value is"),
            },
            "logoutput" => self.output(value)?,
            "require" | "before" | "notify" | "subscribe" | "stage" | "alias" => Setting::Order,
            "tag" => self.tags(value).ok_or("it cannot be picked by that tag")?,
            "noop" if flag(value) == Some(false) => Setting::Default,
            "noop" => return Err("it really runs"),
            "schedule" => return Err("it runs at any time"),
            "loglevel" => return Err("it is logged at the usual level"),
            "*" => return Err("the attributes that the hash holds are missing"),
            _ => Setting::Other,
        })
    }

    fn path(&mut self, value: &Value) -> Setting {
        let separator = match windows::runner(self.exec) {
            // That provider takes no notice of it.
            Some(Windows::PowerShell) => return Setting::Default,
            Some(Windows::CommandLine) => ";",
            None => ":",
        };
        self.settings.path = Some(Text::join(&self.texts(value), separator));
        Setting::Path
    }

    /// The variables themselves are in each invocation.
    fn environment(&mut self, value: &Value) -> Result<Setting, &'static str> {
        // A parameter that is empty by default is there for its callers to fill.
        let source = self.evaluator.source(&value.range);
        if value.is_array() && value.items().is_empty() && self.default_of(source).is_some() {
            let written = self.evaluator.document.slice(value.range.clone());
            self.settings.open_environment.push(Text::hole(self.evaluator.hole(source, written)));
            return Ok(Setting::OpenEnvironment);
        }
        let mut setting = Setting::Environment;
        for entry in self.texts(value) {
            let is_named = |(name, _): (&str, &str)| entry.slice(0..name.len()).known().is_some();
            if entry.only_hole().is_some() {
                self.settings.open_environment.push(entry);
                setting = Setting::OpenEnvironment;
            } else if !entry.as_str().split_once('=').is_some_and(is_named) {
                return Err("the variables whose names are not in the text are not set");
            }
        }
        Ok(setting)
    }

    fn returns(&mut self, value: &Value) -> Result<Setting, &'static str> {
        let status = |item: &Value| item.known()?.parse().ok();
        let statuses: Option<Vec<u32>> = value.flattened().into_iter().map(status).collect();
        self.settings.accepted = Accepted::only(statuses.ok_or("only status 0 counts as success")?);
        Ok(if self.settings.accepted == Accepted::Zero {
            Setting::Default
        } else {
            Setting::Accepted
        })
    }

    fn tags(&mut self, value: &Value) -> Option<Setting> {
        let tag = |item: &Value| {
            item.known().filter(|tag| Settings::is_plain_tag(tag)).map(str::to_owned)
        };
        self.settings.tags = value.flattened().into_iter().map(tag).collect::<Option<_>>()?;
        Some(Setting::Tags)
    }

    fn tries(&mut self) -> Setting {
        let exec = self.exec;
        let Some(count) = exec.get("tries").filter(|count| count.value.known() != Some("1")) else {
            return Setting::Default;
        };
        let pause = exec.get("try_sleep").filter(|pause| pause.value.known() != Some("0"));
        let pause = pause.map(|pause| self.text(&pause.value));
        self.settings.tries = Some(Tries { count: self.text(&count.value), pause });
        Setting::Tries
    }

    fn output(&mut self, value: &Value) -> Result<Setting, &'static str> {
        let output = match flag(value) {
            Some(true) => Output::Always,
            Some(false) => Output::Never,
            None if value.known() == Some("on_failure") => return Ok(Setting::Default),
            None => return Err("its output is shown only when it fails"),
        };
        if self.settings.output != Output::Never {
            self.settings.output = output;
        }
        Ok(Setting::Output)
    }

    /// The parameter that is written so, if one of the attributes was read at its default.
    fn default_of(&self, written: &str) -> Option<&Variable> {
        let mut marks = self.exec.settings.iter().flat_map(|setting| &setting.trail.marks);
        marks.find_map(|mark| match &**mark {
            Mark::Open(it) if it.assumption.is_some() && it.written == written => Some(it),
            _ => None,
        })
    }

    fn note_defaults(&mut self, attribute: &Attribute) {
        let is_optional =
            listed("cwd user group umask timeout creates onlyif unless", &attribute.name);
        let source = self.evaluator.source(&attribute.value.range);
        if is_optional && attribute.value.is_unknown() && self.evaluator.may_be_unset(source) {
            self.unit.assumptions.push(format!("`{}` is always given a value", &source[1..]));
        }
        for mark in &attribute.trail.marks {
            if let Mark::Open(variable) = &**mark
                && variable.assumption.is_some()
            {
                self.unit.defaulted.push(variable.name.clone());
            }
        }
    }

    fn text(&mut self, value: &Value) -> Text {
        self.evaluator.referring_text(value)
    }

    fn texts(&mut self, value: &Value) -> Vec<Text> {
        value.flattened().into_iter().map(|item| self.text(item)).collect()
    }
}

impl Evaluator<'_, '_> {
    /// Whether a parameter that is written so has `undef` as its default.
    fn may_be_unset(&self, written: &str) -> bool {
        let mut defaults = self.catalogue.parameters(written).filter_map(|it| it.default.as_ref());
        defaults.any(|default| self.source(&default.range) == "undef")
    }

    /// The value as text, which remembers the variable that it was written as.
    pub fn referring_text(&mut self, value: &Value) -> Text {
        let text = self.text(value);
        let source = self.source(&value.range);
        if text.known().is_none() || !source.starts_with('$') {
            return text;
        }
        let written = self.document.slice(value.range.clone());
        Text::filled(self.hole(source, written), &text)
    }
}

fn flag(value: &Value) -> Option<bool> {
    match value.data {
        Data::Bool(truth) => Some(truth),
        _ => value.known()?.parse().ok(),
    }
}
