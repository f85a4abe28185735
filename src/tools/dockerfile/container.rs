//! Writing the instructions that say how a container starts and how it is checked.

use super::json;
use super::write::{head, shell_form};
use crate::command::{Draft, Job, Start};
use crate::syntax::shell;
use crate::text::{HoleKind, Text};
use crate::toolkit::docker::spell as docker;
use crate::tools::Drafts;

pub fn write(job: &Job, start: &Start) -> Drafts {
    job.forbid_nul()?;
    let mut start = start.clone();
    let mut draft = head(job);
    let words =
        [start.entrypoint.clone(), start.cmd.clone()].map(Option::unwrap_or_default).concat();
    if words.iter().flat_map(Text::holes).any(|hole| hole.kind == HoleKind::ContainerVariable) {
        if start.entrypoint.is_none() {
            return Err("nothing expands a variable in the arguments of an ENTRYPOINT".to_owned());
        }
        let script = Text::concat([&"exec ".into(), &shell::join(&words)]);
        start = Start { entrypoint: Some(vec!["/bin/sh".into(), "-c".into(), script]), cmd: None };
    }
    let check = docker::health_check(job, &mut draft).map(|(check, timing)| {
        let option = |(key, value): (&str, String)| format!(" --{}={value}", key.replace('_', "-"));
        let options: String = docker::check_options(timing).into_iter().map(option).collect();
        (format!("HEALTHCHECK{options} CMD"), docker::argv(&check))
    });
    let entrypoint = start.entrypoint.map(|words| ("ENTRYPOINT".to_owned(), words));
    let cmd = start.cmd.map(|words| ("CMD".to_owned(), words));
    let instructions: Vec<_> = [check, entrypoint, cmd].into_iter().flatten().collect();
    if instructions.is_empty() && job.settings.image.is_none() {
        return Err("it runs the image's own command, so there is nothing to write".to_owned());
    }
    let with_forms = |may_use_shell: bool| {
        let mut text = draft.text.clone();
        for (keyword, argv) in &instructions {
            let script = docker::shell_form(argv).filter(|_| may_use_shell);
            let line = script.and_then(|script| shell_form(&script.with_placeholders(), "CMD"));
            let array = || json::array(argv.iter().map(Text::with_placeholders));
            text += &format!("{keyword} {}\n", line.unwrap_or_else(array));
        }
        Draft { text, ..draft.clone() }
    };
    Ok(vec![with_forms(true), with_forms(false)])
}
