//! Comparing commands for Windows. Their argv is not known, so their lines have to be the same.

use super::compare::{Agreement, Words};
use crate::command::{Draft, Invocation, Windows};
use crate::report::Traced;
use crate::text::Text;

pub(super) fn is_for_windows(traced: &Traced) -> bool {
    traced.command.invocations.iter().any(|invocation| invocation.on_windows.is_some())
}

pub(super) fn agreement(
    source: &[&Traced],
    written: &[&Traced],
    draft: &Draft,
) -> Result<Agreement, String> {
    let (wanted, got) = (invocations(source), invocations(written));
    let words = Words::of(draft);
    let same_line = |(a, b): (&&Invocation, &&Invocation)| match (&a.on_windows, &b.on_windows) {
        (Some((runner, line)), Some((other_runner, other))) => {
            runner == other_runner && words.same(&own_part(line), &own_part(other))
        }
        _ => false,
    };
    if wanted.len() != got.len() || !wanted.iter().zip(&got).all(same_line) {
        return Err("the line does not arrive as it was written".to_owned());
    }
    let mut agreement = Agreement { manner: Some("from the same line"), ..Agreement::default() };
    for (a, b) in wanted.into_iter().zip(got) {
        words.note_lost([(&a.env, &a.cwd), (&b.env, &b.cwd)], &mut agreement);
    }
    Ok(agreement)
}

fn invocations<'a>(commands: &[&'a Traced]) -> Vec<&'a Invocation> {
    let running = commands.iter().filter(|traced| traced.command.refusal.is_none());
    running.flat_map(|traced| &traced.command.invocations).collect()
}

/// Without a last line that only hands on a program's status, as Puppet's provider does anyway.
fn own_part(line: &Text) -> Text {
    let own = line.as_str().trim_end().trim_end_matches(Windows::KEEPS_STATUS);
    line.slice(0..own.len()).trim_matches(char::is_whitespace)
}
