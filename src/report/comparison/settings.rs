//! What the units say of whether, where and as whom their commands run.

use super::programs::compare_optional;
use super::{Observations, SIDES, Side, in_role, only};
use crate::command::{Accepted, Command, FileTest, Passes, Role, Setting, Settings, Success};

use crate::text::{Set, Span, Text};

pub fn compare(sides: [Side<'_>; 2], seen: &mut Observations) {
    let [first, second] = sides.map(turns);
    // Where one side has fewer, its last stands for the rest: a script against several tasks.
    for index in 0..first.len().max(second.len()) {
        let pair = [&first, &second].map(|turns| turns[index.min(turns.len() - 1)]);
        compare_turns(pair, seen);
    }
    let [first, second] = sides.map(guards);
    for (a, b) in first.into_iter().zip(second) {
        let (spans, [ours, theirs]) = ([Some(a.span), Some(b.span)], [a, b].map(success));
        compare_optional("what its guard looks for", [Some(&ours), Some(&theirs)], spans, seen);
        if a.passes != b.passes {
            let side = usize::from(b.passes == Passes::OnSuccess);
            let (succeeds, fails) = (SIDES[side], SIDES[1 - side]);
            let clause = format!("{succeeds} runs if its guard succeeds, and {fails} if it fails");
            seen.differ(clause, spans);
        }
    }
    for side in 0..2 {
        note_other_keys(sides, side, seen);
    }
}

fn guards(side: Side<'_>) -> Vec<&Command> {
    let commands = side.commands().into_iter().map(|traced| &traced.command);
    commands.filter(|command| command.role == Role::Guard).collect()
}

/// A unit whose text gives only a guard has that in place of its main command.
fn mains(side: Side<'_>) -> Vec<&Command> {
    let mut mains = in_role(side, Role::Main);
    if mains.is_empty() {
        mains.extend(side.commands().first());
    }
    mains.into_iter().map(|traced| &traced.command).collect()
}

/// The main command and the settings of each turn of each unit.
fn turns(side: Side<'_>) -> Vec<(&Command, &Settings)> {
    let mut turns = Vec::new();
    for main in mains(side) {
        let count = main.invocations.len().max(1);
        turns.extend((0..count).map(|turn| (main, main.unit.settings_of_turn(turn))));
    }
    turns
}

fn compare_turns(turns: [(&Command, &Settings); 2], seen: &mut Observations) {
    let spans = turns.map(|(command, _)| Some(command.span));
    let [first, second] = turns.map(|(command, settings)| described(command, settings));
    for ((what, a), (_, b)) in first.iter().zip(&second) {
        compare_optional(what, [a.as_ref(), b.as_ref()], spans, seen);
    }
    let settings = turns.map(|(_, settings)| settings);
    compare_assumed("image", settings.map(|it| it.image.as_ref()), spans, seen);
    compare_assumed("search path", settings.map(|it| it.path.as_ref()), spans, seen);
    if settings[0].only_when_notified != settings[1].only_when_notified {
        let side = SIDES[usize::from(settings[1].only_when_notified)];
        seen.differ(format!("only {side} waits to be notified of a change"), spans);
    }
}

/// Each setting in words, so that two are the same exactly where their words are.
fn described(command: &Command, settings: &Settings) -> Vec<(&'static str, Option<Text>)> {
    let paths = |tests: &[FileTest]| joined(tests.iter().map(|test| &test.path));
    let statuses = match &settings.accepted {
        Accepted::Zero => "0".to_owned(),
        Accepted::Any => "any".to_owned(),
        Accepted::Only(statuses) => listed_statuses(statuses),
    };
    let tries = settings.tries.as_ref();
    let open_loop = command.unit.open_loop.as_ref();
    vec![
        ("the user", settings.user.clone()),
        ("the group", settings.group.clone()),
        ("the umask", settings.umask.clone()),
        ("the file of variables", joined(&settings.environment_files)),
        ("the file whose presence skips it", paths(&settings.creates)),
        ("the file whose absence skips it", paths(settings.removes.as_slice())),
        ("the status that counts as success", Some(statuses.as_str().into())),
        ("the number of tries", Some(tries.map_or("1".into(), |tries| tries.count.clone()))),
        ("the pause between tries, in seconds,", tries.and_then(|tries| tries.pause.clone())),
        ("the timeout, in seconds,", settings.timeout.clone()),
        ("the schedule", settings.schedule.as_deref().map(Text::from)),
        ("the map of further variables", joined(&settings.open_environment)),
        ("the list that it loops over", open_loop.map(|it| Text::hole(it.list.clone()))),
    ]
}

fn listed_statuses(statuses: &[u32]) -> String {
    statuses.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")
}

/// What counts as a guard's success, in words.
fn success(guard: &Command) -> Text {
    let (words, text) = match guard.check.as_ref().map(|check| &check.success) {
        None => ("status ", "0".into()),
        Some(Success::Statuses(statuses)) => ("status ", listed_statuses(statuses).as_str().into()),
        Some(Success::Contains(text)) => ("output that contains ", text.clone()),
        Some(Success::HasLine(text)) => ("output with the line ", text.clone()),
        Some(Success::Prints(text)) if text.is_empty() => ("no output", Text::new()),
        Some(Success::Prints(text)) => ("the output ", text.clone()),
    };
    Text::concat([&words.into(), &text])
}

fn joined<'a>(texts: impl IntoIterator<Item = &'a Text>) -> Option<Text> {
    Some(Text::join(texts, ", ")).filter(|all| !all.is_empty())
}

/// For what every run has, whether or not its text says which.
fn compare_assumed(
    what: &str,
    texts: [Option<&Text>; 2],
    spans: [Option<Span>; 2],
    seen: &mut Observations,
) {
    match texts {
        [Some(text), None] => {
            seen.assume(format!("the second has the {what} `{}`", text.written()))
        }
        [None, Some(text)] => seen.assume(format!("the first has the {what} `{}`", text.written())),
        _ => compare_optional(&format!("the {what}"), texts, spans, seen),
    }
}

/// A key whose meaning is not modelled is no doubt only where both inputs write it alike.
fn note_other_keys(sides: [Side<'_>; 2], side: usize, seen: &mut Observations) {
    let is_unmodelled = |setting| {
        matches!(
            setting,
            Setting::Order
                | Setting::Condition
                | Setting::LoginShell
                | Setting::Notifies
                | Setting::Tags
                | Setting::Other
        )
    };
    let mut names = Set::default();
    for main in mains(sides[side]) {
        let keys = main.unit.keys.iter().chain(&main.unit.settings.container.pod_keys);
        for key in keys.filter(|key| is_unmodelled(key.setting)) {
            if !names.insert(&key.name) {
                continue;
            }
            let [ours, theirs] = [side, 1 - side].map(|it| entries(sides[it].text(), &key.name));
            let (name, here) = (&key.name, SIDES[side]);
            let clause = if theirs.is_empty() {
                format!("only {here} has `{name}`, and without it {}", key.loss())
            } else if ours != theirs || sides[0].report.format != sides[1].report.format {
                format!("the two write `{name}` differently, and its meaning is not compared")
            } else {
                continue;
            };
            seen.doubt(clause, only(side, main.span));
            return;
        }
        if main.unit.is_under_condition {
            seen.assume(crate::command::Unit::CONDITION_HOLDS.to_owned());
        }
        main.unit.assumptions.iter().for_each(|clause| seen.assume(clause.clone()));
    }
}

/// The lines that name a key, each with those that are indented under it.
fn entries<'a>(input: &'a str, key: &str) -> Vec<&'a str> {
    let word = key.split(' ').next().unwrap_or(key).rsplit('.').next().unwrap_or(key);
    let mut entries = Vec::new();
    let mut open: Option<usize> = None;
    for line in input.lines().filter(|line| !line.trim().is_empty()) {
        let indent = line.len() - line.trim_start().len();
        let is_item = line.trim_start().starts_with("- ");
        open = open.filter(|&column| indent > column || indent == column && is_item);
        if open.is_none() && line.contains(word) {
            open = Some(line.len() - line.trim_start_matches([' ', '-']).len());
        }
        if open.is_some() {
            entries.push(line.trim());
        }
    }
    entries
}
