//! Writing a job as an `ExecStart=` line.

use super::words;
use crate::command::{Accepted, Job, Place, Setting, Settings};
use crate::text::{Exposure, Hole, Text};
use crate::toolkit::lower::{Account, lower};
use crate::tools::{Drafts, Target};

pub const TARGETS: &[Target] = &[Target {
    format: "systemd",
    variant: "exec-start",
    title: "systemd",
    card: "systemd",
    place: Place::Node,
    write,
}];

fn write(job: &Job) -> Drafts {
    // `WorkingDirectory=` has no quoting, and has to be absolute.
    let fits = |cwd: &str| {
        cwd.starts_with('/')
            && cwd.trim_end() == cwd
            && !cwd.contains(|c: char| c.is_control() || c == '\\')
    };
    let mut native = vec![Setting::Environment, Setting::User, Setting::Group, Setting::Umask];
    if job.cwd.as_ref().is_none_or(|cwd| fits(cwd.as_str())) {
        native.push(Setting::Directory);
    }
    // Status 0 is always a success, and only a oneshot service's timeout covers its whole run.
    if !matches!(&job.settings.accepted, Accepted::Only(statuses) if !statuses.contains(&0)) {
        native.push(Setting::Accepted);
    }
    if job.whole {
        native.push(Setting::Timeout);
    }
    let job = &lower(job, &native, Account::Root);
    job.forbid_nul()?;
    let mut argv = job.argv();
    let program =
        argv.first().filter(|program| !program.is_empty()).ok_or("there is no program")?;
    if !is_program(program) {
        if program.as_str().contains('=') || program.as_str().starts_with('-') {
            return Err("systemd takes no such name for a program".into());
        }
        argv.insert(0, "/usr/bin/env".into());
    }
    let variable = |hole: &Hole| {
        if hole.shell_quoted { hole.placeholder() } else { format!("${{{}}}", hole.name) }
    };
    let with_variables = |word: &Text| match word.only_hole() {
        Some(hole) if hole.exposure == Exposure::Splits => format!("${}", hole.name),
        _ => words::quote(word, true, &variable),
    };
    let with_placeholders = |word: &Text| words::quote(word, true, &Hole::placeholder);
    let spellings: [&dyn Fn(&Text) -> String; 2] = [&with_variables, &with_placeholders];
    let mut drafts =
        spellings.map(|spell| unit(job, &argv.iter().map(spell).collect::<Vec<_>>())).to_vec();
    drafts.dedup();
    Ok(job.drafts(drafts))
}

fn is_program(word: &Text) -> bool {
    word.known().is_some_and(|path| {
        (path.starts_with('/') || !path.contains('/'))
            && !path.starts_with(['-', '@', ':', '+', '!', '|', ';'])
            && !path.contains(|c: char| c.is_control() || "'\"\\$".contains(c))
    })
}

fn unit(job: &Job, words: &[String]) -> String {
    let mut text = String::new();
    if job.whole {
        text += &format!("[Unit]\nDescription={}\n\n[Service]\nType=oneshot\n", job.slug(" "));
    }
    for (name, value) in &job.env {
        let assignment = Text::join([&name.as_str().into(), value], "=");
        text += &format!("Environment={}\n", words::quote(&assignment, false, &Hole::placeholder));
    }
    if let Some(cwd) = &job.cwd {
        text += &format!("WorkingDirectory={}\n", cwd.with_placeholders().replace('%', "%%"));
    }
    text += &settings(&job.settings);
    let is_long = words.iter().map(String::len).sum::<usize>() > 80;
    text += if job.settings.accepted == Accepted::Any { "ExecStart=-" } else { "ExecStart=" };
    for (position, word) in words.iter().enumerate() {
        let breaks = is_long && word.starts_with("--") && word.len() > 2;
        if position > 0 {
            text += if breaks { " \\\n    " } else { " " };
        }
        text += word;
    }
    text + "\n"
}

fn settings(settings: &Settings) -> String {
    let mut lines = String::new();
    let texts = [
        ("User", &settings.user),
        ("Group", &settings.group),
        ("UMask", &settings.umask),
        ("TimeoutStartSec", &settings.timeout),
    ];
    for (key, text) in texts {
        if let Some(text) = text {
            lines += &format!("{key}={}\n", text.with_placeholders().replace('%', "%%"));
        }
    }
    if let Accepted::Only(statuses) = &settings.accepted {
        let others: Vec<String> =
            statuses.iter().filter(|s| **s != 0).map(u32::to_string).collect();
        lines += &format!("SuccessExitStatus={}\n", others.join(" "));
    }
    lines
}
