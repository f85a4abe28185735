//! `win_shell` and `win_command`, as far as reading an equivalent back needs them.

use super::free_form;
use super::variables::{Trust, Variables};
use crate::command::{Environment, Invocation, Windows};
use crate::syntax::yaml::Node;
use crate::text::Text;

pub fn module(runner: Windows) -> &'static str {
    match runner {
        Windows::PowerShell => "ansible.windows.win_shell",
        Windows::CommandLine => "ansible.windows.win_command",
    }
}

pub fn runner(task: &Node) -> Option<Windows> {
    let runners = [Windows::PowerShell, Windows::CommandLine];
    runners.into_iter().find(|runner| task.get(module(*runner)).is_some())
}

/// `None` where Ansible would not hand the module a line.
pub fn invocation(
    task: &Node,
    runner: Windows,
    env: Environment,
    variables: &mut Variables<'_, '_>,
) -> Option<Invocation> {
    let own = task.get(module(runner))?;
    let line = match own.get("cmd") {
        Some(line) => variables.render_node(&line, Trust::Template).text,
        None => {
            let text = own.text();
            let split = Some(free_form::split(&text)).filter(|split| split.unclosed.is_none())?;
            let line = free_form::take_options(&text, &split.words).0?;
            variables.render(&line, Trust::Template.within(&own)).text
        }
    };
    let directory = own.get("chdir").or(task.at(&["args", "chdir"]));
    let cwd = directory.map(|directory| variables.render_node(&directory, Trust::Template).text);
    let argv = vec![Text::at_run_time("argv", line.clone())];
    Some(Invocation { env, cwd, on_windows: Some((runner, line)), ..Invocation::new(argv) })
}
