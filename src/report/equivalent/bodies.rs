//! The ways to say what one invocation does, free of its format.

use crate::command::{Body, Environment, Invocation, Shape, Shell, Unit};
use crate::process::{Kind, Process, ScriptRun, ShellArgv, ShellInput};
use crate::report::traced::own_shell;
use crate::syntax::shell::{self, Dialect};
use crate::text::{Exposure, Hole, HoleKind, Stage, Text};

/// A body, with the environment and the directory that it needs.
#[derive(Clone)]
pub(super) struct Way {
    pub body: Body,
    pub env: Environment,
    pub cwd: Option<Text>,
}

/// From the simplest to the most literal. There is at least one.
pub(super) fn ways(
    root: &Process,
    invocation: &Invocation,
    unit: &Unit,
) -> Result<Vec<Way>, String> {
    let way = |body, env: &Environment, cwd: &Option<Text>| {
        // What is set from outside the paste has no value to carry.
        let env = env.iter().filter(|(_, value)| !is_from_outside(value)).cloned().collect();
        Way { body, env, cwd: cwd.clone() }
    };
    let in_context = |body| way(body, &invocation.env, &invocation.cwd);
    if let Some((runner, line)) = &invocation.on_windows {
        return Ok(vec![in_context(Body::Script(Shell::Windows(*runner), line.clone()))]);
    }
    // A reader puts this in place of an argv that it could not work out.
    if let ([only], None) = (&invocation.argv[..], &invocation.script)
        && only.only_hole().is_some_and(|hole| hole.stage == Stage::Runtime)
    {
        return Err("the text does not say what its tool starts".to_owned());
    }
    let mut ways = Vec::new();
    if let [line] = &invocation.argv[..]
        && let Some(hole) = line.only_hole()
        && unit.adds_shell_if_needed
        && invocation.shape == Shape::Split
        && hole.stage == Stage::Tool
    {
        // The value is the whole command line, so it may be a pipeline.
        let line = Hole { exposure: Exposure::Intact, ..hole.clone() };
        ways.push(in_context(Body::Script(Shell::Sh, Text::hole(line))));
    }
    if let Some(sole) = sole_command(root, invocation) {
        ways.push(way(Body::Argv(sole.argv.clone()), &sole.context.env, &sole.context.cwd));
    }
    let script = script(root, invocation);
    ways.extend(script.clone().map(in_context));
    if invocation.script.is_none() && (ways.is_empty() || invocation.shape != Shape::Typed) {
        ways.push(in_context(Body::of_words(with_lists(invocation))));
    }
    // What tells bash from sh is not always plain to see: `time` is a keyword only in bash. And
    // BusyBox's `echo` is more like bash's than like dash's.
    if let Some(Body::Script(Shell::Sh, text)) = script
        && (invocation.shape == Shape::Typed || invocation.host.sh != Dialect::Dash)
    {
        ways.push(in_context(Body::Script(Shell::Bash, text)));
    }
    if ways.is_empty() {
        let program = root.argv.first().map(Text::written).unwrap_or_default();
        return Err(format!("its script is for `{program}`, not for sh or bash"));
    }
    Ok(ways)
}

/// In an argv that nothing has split, a value that stands for several words is a list.
fn with_lists(invocation: &Invocation) -> Vec<Text> {
    let word = |word: Text| match word.only_hole() {
        Some(hole)
            if invocation.shape == Shape::Given
                && (hole.kind, hole.stage) == (HoleKind::Value, Stage::Tool)
                && hole.exposure == Exposure::Splits =>
        {
            Text::hole(Hole { kind: HoleKind::List, ..hole.clone() })
        }
        _ => word,
    };
    invocation.executed().into_iter().map(word).collect()
}

pub(super) fn is_from_outside(value: &Text) -> bool {
    value.only_hole().is_some_and(|hole| hole.stage == Stage::Environment)
}

fn script_text(run: &ScriptRun, invocation: &Invocation) -> Text {
    invocation.script.as_ref().map_or_else(|| Text::clone(&run.text), |script| script.own_text())
}

/// The one program that the command's shell starts, where the shell adds nothing.
fn sole_command<'a>(root: &'a Process, invocation: &Invocation) -> Option<&'a Process> {
    let (run, sole) = match (&root.typed_in, own_shell(root, invocation)) {
        (Some(run), _) => (run, root),
        (None, Some(shell)) if shell.children.len() == 1 && settings(shell).is_some() => {
            (shell.script.as_ref()?, &shell.children[0])
        }
        _ => return None,
    };
    // A test in brackets reads as one only in a shell.
    if sole.name() == "[" {
        return None;
    }
    // A value that is a whole unquoted word is often meant as several.
    let may_be_words =
        |word: &Text| word.only_hole().is_some_and(|hole| hole.exposure == Exposure::Splits);
    (sole.is_all_of(&script_text(run, invocation)) && !sole.argv.iter().any(may_be_words))
        .then_some(sole)
}

/// The shell's options as a `set` line, unless it was started in a way that a script cannot say.
fn settings(shell: &Process) -> Option<Text> {
    let parsed = ShellArgv::parse(&shell.argv)?;
    let options = &shell.argv[1..parsed.operands];
    let startup = options.iter().any(|word| {
        word.as_str().starts_with("--") && !matches!(word.as_str(), "--" | "--norc" | "--noprofile")
    });
    let settable = |word: &Text| {
        word.as_str().strip_prefix(['-', '+']).is_none_or(|letter| "aefouvxCE".contains(letter))
    };
    let arguments = shell.argv.len()
        - parsed.operands
        - usize::from(parsed.input != ShellInput::Stdin).min(shell.argv.len() - parsed.operands);
    if startup || arguments > 0 || !parsed.settings.iter().all(settable) {
        return None;
    }
    let mut line = Text::new();
    let mut last = "";
    for setting in &parsed.settings {
        match setting.as_str().strip_prefix('-') {
            Some(letter) if last.starts_with('-') => line.push_str(letter),
            _ => line.push_str(&format!(
                "{} {}",
                if line.is_empty() { "set" } else { "" },
                setting.as_str()
            )),
        }
        last = setting.as_str();
    }
    line.push_str(if line.is_empty() { "" } else { "\n" });
    Some(line)
}

fn script(root: &Process, invocation: &Invocation) -> Option<Body> {
    let (run, mut text) = match &root.typed_in {
        Some(run) => (run, Text::new()),
        None => {
            let shell = own_shell(root, invocation)?;
            (shell.script.as_ref()?, settings(shell)?)
        }
    };
    let mut own = script_text(run, invocation);
    if invocation.script.is_some() && own.as_str().starts_with("#!") {
        own = own.slice(own.as_str().find('\n').map_or(own.len(), |end| end + 1)..own.len());
    }
    let own = own.trim_matches(|c| c == '\n');
    text.push(&own.replacing_holes(&|hole| {
        let variable = || format!("${{{}}}", hole.name).as_str().into();
        (hole.stage == Stage::Environment).then(variable)
    }));
    // A last backslash needs its newline, and lines read best with one.
    if script_text(run, invocation).as_str().ends_with('\n')
        && (text.as_str().contains('\n') || text.as_str().ends_with('\\'))
    {
        text.push_str("\n");
    }
    let assumed = invocation.shape == Shape::Typed && invocation.script.is_none();
    let shell = match run.dialect {
        _ if run.relies_on_its_image() => Shell::Bash,
        _ if run.is_sh => Shell::Sh,
        Dialect::Bash if assumed && !needs_bash(root, run) => Shell::Sh,
        Dialect::Bash => Shell::Bash,
        _ if invocation.script.is_some() => Shell::Sh,
        _ => return None,
    };
    Some(Body::Script(shell, text))
}

/// Besides syntax, the builtins `echo` and `printf` differ, and a sourced file may need bash.
fn needs_bash(root: &Process, run: &ScriptRun) -> bool {
    let mut differs = false;
    root.walk(&mut |process| {
        let has = |text: &str| process.argv.iter().any(|word| word.as_str().contains(text));
        differs |= match process.name() {
            "echo" => has("\\"),
            "printf" => has("%q") || has("\\x") || has("\\u") || has("\\e") || has("-v"),
            "." | "eval" => process.kind == Kind::Builtin && process.children.is_empty(),
            _ => false,
        };
    });
    let raises = run.text.as_str().split("((").skip(1).any(|arithmetic| arithmetic.contains("**"));
    differs
        || raises
        || run.has_bashisms()
        || shell::parse(run.text.as_str(), Dialect::Dash).error.is_some()
}
