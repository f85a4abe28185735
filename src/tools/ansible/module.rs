//! What each module does with its arguments, down to `execve`.

use super::call::{Argument, Call, FREE_FORM, Module};
use super::variables::{Rendered, Trust, Variables, retyped};
use super::{expand, faults, shlex};
use crate::command::{Command, Environment, Invocation, Shape};
use crate::rules::syntax_error;
use crate::syntax::jinja::{self, Scope, Value};
use crate::syntax::yaml::Node;
use crate::text::{Hole, HoleKind, Origin, Span, Stage, Text, listed};
use crate::toolkit::Word;

/// One run of the module.
#[derive(Default)]
pub struct Run {
    pub invocation: Invocation,

    /// The command's text after Jinja, unless it is a list.
    pub line: Option<Text>,
    /// Where each word of that text is in the input, with its quotes.
    pub words: Vec<Span>,
    /// The module replaced a `$NAME` or a `~`.
    pub expanded: bool,
    /// The shell is the remote user's own, so `/bin/sh` is an assumption.
    pub login_shell: bool,
}

pub fn run(call: &Call, env: Environment, variables: &mut Variables<'_, '_>) -> Run {
    let mut runner = Runner { call, variables, run: Run::default() };
    if call.module != Module::Raw {
        runner.run.invocation.env = env;
        runner.context();
    }
    runner.run.invocation.argv = runner.argv().unwrap_or_else(|| {
        let written = call.subject().map_or(&call.value, |subject| &subject.node).text();
        vec![Text::hole(Hole::new(Stage::Tool, "command", written).splitting())]
    });
    if runner.run.invocation.argv.iter().any(|word| word.as_str().contains('\0')) {
        runner.fail(call.value.span(), "No argument can hold a NUL.", "embedded null byte");
    }
    runner.run
}

struct Runner<'a, 'b, 'c> {
    call: &'a Call,
    variables: &'a mut Variables<'b, 'c>,
    run: Run,
}

impl<'a> Runner<'a, '_, '_> {
    /// A task that has failed earlier gets no second complaint.
    fn fail(&mut self, span: Span, message: &str, error: &str) {
        let reading = &mut self.variables.reading;
        if reading.refusal.is_none() {
            reading.refuse(syntax_error::RULE.error(span, message).printing(error));
        }
    }

    /// The argument and its value, unless that is null or `omit`.
    fn given(&mut self, name: &str) -> Option<(&'a Argument, Rendered)> {
        let argument = self.call.get(name)?;
        let rendered = match &argument.part {
            Some(part) => self.variables.render(part, argument.trust),
            None if argument.node.is_list() && name == "argv" => {
                Rendered { text: Text::new(), native: None }
            }
            None => self.variables.render_node(&argument.node, argument.trust),
        };
        let present = !matches!(rendered.native, Some(Value::None | Value::Omit));
        present.then_some((argument, rendered))
    }

    fn string(&mut self, name: &str) -> Option<Text> {
        self.given(name).map(|(_, rendered)| rendered.text).filter(|text| !text.is_empty())
    }

    /// Whether an option that is on by default has been left on.
    fn is_on(&mut self, name: &str) -> bool {
        let is_off = |text: Text| listed("false no off n f 0", &text.as_str().to_ascii_lowercase());
        !self.string(name).is_some_and(is_off)
    }

    fn context(&mut self) {
        let directory = self.string("chdir");
        let env = &self.run.invocation.env;
        self.run.invocation.cwd =
            directory.map(|directory| expand::expand(&directory, env, self.variables.reading).0);
        self.run.invocation.stdin = self.string("stdin").map(|mut input| {
            input.push_str(if self.is_on("stdin_add_newline") { "\n" } else { "" });
            input
        });
        // These decide only whether it runs, but a fault in their templates stops it.
        self.given("creates");
        self.given("removes");
    }

    /// `None` where nothing can be said of it.
    fn argv(&mut self) -> Option<Vec<Text>> {
        let names: &[&str] = if self.call.module == Module::Raw {
            &[FREE_FORM]
        } else {
            &[FREE_FORM, "cmd", "argv"]
        };
        let mut given: Vec<_> = names.iter().filter_map(|name| self.given(name)).collect();
        if let [_, (second, _), ..] = &given[..] {
            let message =
                "A task takes its command once: as free-form text, as `cmd` or as `argv`.";
            self.fail(
                second.node.span(),
                message,
                "parameters are mutually exclusive: _raw_params|cmd|argv",
            );
        }
        let Some((argument, rendered)) = given.pop() else { return self.nothing() };
        let words = match argument.name.as_str() {
            "argv" => self.list(argument, rendered),
            _ => {
                if argument.part.is_none() {
                    self.check_type(&argument.node, &rendered.text);
                }
                self.run.line = Some(rendered.text.clone());
                let is_blank = rendered.text.as_str().trim().is_empty();
                self.variables.release.matters |= is_blank;
                match self.call.module {
                    Module::Raw if self.variables.release.is_2_18 => {
                        return Some(self.through_shell(rendered.text));
                    }
                    _ if rendered.text.is_empty() => return self.nothing(),
                    Module::Shell if is_blank && self.variables.release.is_2_18 => {
                        self.fail(argument.node.span(), "The script is blank.", "no command given");
                        return None;
                    }
                    Module::Command => self.split(&rendered.text)?,
                    _ => return Some(self.through_shell(rendered.text)),
                }
            }
        };
        if words.is_empty() && self.call.module == Module::Command {
            return self.nothing();
        }
        if self.call.module == Module::Shell {
            let quoted: Vec<Text> = words.iter().map(|word| quoted(&word.text)).collect();
            return Some(self.through_shell(Text::join(&quoted, " ")));
        }
        if let Some(executable) = self.call.get("executable") {
            self.variables.reading.report(faults::ignored_executable(self.call, executable));
        }
        Some(self.expand(words))
    }

    fn nothing(&mut self) -> Option<Vec<Text>> {
        if !self.call.open {
            let (message, error) = match self.call.module {
                Module::Raw => {
                    ("`raw` takes its command only as free-form text.", "no command given")
                }
                _ => (
                    "The task gives no command.",
                    "one of the following is required: _raw_params, cmd, argv",
                ),
            };
            self.fail(self.call.key.span(), message, error);
        }
        None
    }

    fn check_type(&mut self, node: &Node, text: &Text) {
        if let Some(finding) = faults::retyped_value(node, text) {
            self.variables.reading.refuse(finding);
        }
    }

    fn list(&mut self, argument: &Argument, whole: Rendered) -> Vec<Word> {
        let mut words = Vec::new();
        match whole.native {
            _ if argument.node.is_list() => {
                for item in argument.node.items() {
                    words.extend(self.item(&item, argument.trust));
                }
            }
            Some(Value::List(items)) => {
                for (item, index) in items.iter().zip(0..) {
                    let unknown =
                        || Hole::new(Stage::Tool, &format!("argv {index}"), argument.node.text());
                    let text = if matches!(item, Value::None) {
                        Some(self.null_item(&argument.node))
                    } else {
                        item.to_text()
                    };
                    words.push(text.unwrap_or_else(|| Text::hole(unknown())));
                }
            }
            Some(Value::Unknown | Value::Unset | Value::Undefined) => {
                words.push(whole.text.reparsed(false))
            }
            Some(Value::Bool(_) | Value::Integer(_) | Value::Printed(_)) | None => {
                self.variables.reading.findings.extend(faults::argv_as_string(argument));
                words = whole.text.split(",");
            }
            Some(_) => {
                let error = "argument 'argv' is of type dict and we were unable to convert to list";
                self.fail(argument.node.span(), "`argv` has to be a list.", error);
            }
        }
        words.into_iter().map(|text| Word { text, ..Word::default() }).collect()
    }

    fn item(&mut self, item: &Node, trust: Trust) -> Option<Text> {
        // 2.18 copies an `!unsafe` list before PyYAML has filled the collections in it.
        if trust == Trust::Unsafe && !item.is_scalar() {
            self.variables.release.matters = true;
            if self.variables.release.is_2_18 {
                let empty = Text::decoded(if item.is_map() { "{}" } else { "[]" }, &item.text());
                self.check_type(item, &empty);
                return Some(empty);
            }
        }
        let text = match self.variables.render_node(item, trust) {
            Rendered { native: Some(Value::Omit), .. } => return None,
            Rendered { native: Some(Value::None), .. } => self.null_item(item),
            rendered => rendered.text,
        };
        let is_refused_null = text.is_empty() && self.variables.reading.refusal.is_some();
        if !is_refused_null {
            self.check_type(item, &text);
        }
        Some(text)
    }

    /// 2.19 makes an empty argument of a null in `argv`.
    fn null_item(&mut self, written: &Node) -> Text {
        self.variables.release.matters = true;
        if self.variables.release.is_2_18 {
            let message =
                "ansible-core 2.18 takes no null in `argv`. Quote it, or give it a default.";
            let error = "Elements value for option 'argv' is of type <class 'NoneType'> and we were unable to convert to str";
            self.fail(written.span(), message, error);
        }
        Text::new()
    }

    fn split(&mut self, line: &Text) -> Option<Vec<Word>> {
        self.run.invocation.line = Some(line.clone());
        match shlex::split(line) {
            Ok(words) => {
                self.run.invocation.shape = Shape::Split;
                self.run.words =
                    words.iter().map(|word| line.span_of(word.range.clone())).collect();
                Some(words)
            }
            // A value that is not known may hold the other quote.
            Err(_) if line.holes().any(|hole| hole.kind == HoleKind::Block) => None,
            Err((range, error)) => {
                let message = match &line.as_str()[range.clone()] {
                    "\\" => {
                        "The text ends with a backslash, so the module cannot split it into words."
                    }
                    _ => {
                        "This quote is never closed, so the module cannot split the text into words."
                    }
                };
                self.fail(line.span_of(range), message, error);
                None
            }
        }
    }

    fn expand(&mut self, words: Vec<Word>) -> Vec<Text> {
        let expands = self.is_on("expand_argument_vars");
        let mut argv = Vec::new();
        for word in words {
            if !expands || !word.text.as_str().contains(['$', '~']) {
                argv.push(word.text);
                continue;
            }
            let (text, references) =
                expand::expand(&word.text, &self.run.invocation.env, self.variables.reading);
            self.run.expanded |= references.iter().any(|reference| reference.is_set);
            self.variables.reading.report(faults::expanded_early(self.call, &word, &references));
            argv.push(text);
        }
        argv
    }

    fn through_shell(&mut self, script: Text) -> Vec<Text> {
        let chosen = self.string("executable");
        let inventory = || self.variables.variable("ansible_shell_executable").to_text();
        let shell =
            if self.call.module == Module::Raw { chosen } else { chosen.or_else(inventory) };
        self.run.login_shell = shell.is_none() && self.call.module == Module::Raw;
        Invocation::through(shell.unwrap_or("/bin/sh".into()), script).argv
    }
}

/// `shlex.quote`, with which `shell` joins an `argv`.
fn quoted(word: &Text) -> Text {
    let mut quoted = Text::new();
    if let Some(known) = word.known() {
        quoted.push_decoded(&jinja::shlex_quote(known), word, 0..word.len());
        return quoted;
    }
    for (range, origin) in word.origins() {
        match origin {
            Origin::Hole(hole) => {
                quoted.push(&Text::hole(Hole { shell_quoted: true, ..Hole::clone(hole) }))
            }
            _ => {
                quoted.push_decoded(&jinja::shlex_quote(&word.as_str()[range.clone()]), word, range)
            }
        }
    }
    quoted
}

/// Adds what each layer did to the command's text.
pub fn explain(call: &Call, run: &Run, command: &mut Command) {
    let Some(subject) = call.subject() else { return };
    command.add_layer("YAML", retyped(&subject.node).account());
    if subject.node.refusal().is_some() {
        return;
    }
    if subject.part.is_some() {
        command.add_layer("Free form", free_form_account(call));
    }
    if jinja::is_template(subject.node.raw()) {
        let texts = || run.line.iter().chain(&run.invocation.argv);
        let fills =
            texts().flat_map(Text::origins).any(|(_, origin)| matches!(origin, Origin::Filled(_)));
        command.add_layer("Jinja", match texts().flat_map(Text::holes).find(|hole| hole.stage == Stage::Tool) {
            _ if subject.trust == Trust::Unsafe => "`!unsafe` keeps Jinja out.".to_owned(),
            _ if command.refusal.is_some() => "Jinja reads `{{`, `{%` and `{#`, whatever quotes surround them.".to_owned(),
            Some(hole) => format!("`{}` is not known from this text. Its value is pasted in, whatever quotes surround it.", hole.written.written().lines().next().unwrap_or_default()),
            None if fills => "Each variable's value is pasted in, whatever quotes surround it. `--extra-vars` would override it.".to_owned(),
            None => "The tags are rendered, and the text of a raw block stays as it is.".to_owned(),
        });
    }
    let account = match call.module {
        Module::Command if run.line.is_some() => {
            "Python's `shlex` splits the text into words and takes off their quotes. No shell starts."
        }
        Module::Command => "Each item is one argument. No shell starts.",
        _ if run.login_shell => {
            "The text goes to the remote user's login shell, which is taken to be `/bin/sh`. `environment` does not apply."
        }
        _ if run.line.is_none() => {
            "The items are quoted, joined and handed to the shell with `-c`."
        }
        _ => "The text is handed to the shell with `-c`, as one argument.",
    };
    let expansion = if run.expanded {
        " The module expands `$NAME` and a leading `~` itself, even between single quotes."
    } else {
        ""
    };
    let name = ["command module", "shell module", "raw module"][call.module as usize];
    command.add_layer(name, [account, expansion].concat());
}

fn free_form_account(call: &Call) -> String {
    let options = call.arguments.iter().filter(|argument| argument.part.is_some());
    let names: Vec<&str> =
        options.map(|option| option.name.as_str()).filter(|name| *name != FREE_FORM).collect();
    let mut account = "Ansible's splitter checks that quotes and Jinja tags pair up.".to_owned();
    if !names.is_empty() {
        account += &format!(" It takes `{}=` for the module.", names.join("=`, `"));
    }
    if call.dropped_backslash {
        account += " It drops each lone backslash, and the end of its line.";
    }
    account
}
