//! What each stage has set when a command comes, and the command that its container starts.

use std::rc::Rc;

use super::form::Form;
use super::instructions::{Instruction, after_keyword, words};
use super::{expansion, json, mend};
use crate::command::{
    Command, Environment, Example, Fix, Invocation, Options, Place, Reading, Rule,
};
use crate::rules::{limit, syntax_error};
use crate::syntax::shell::Dialect;
use crate::text::{self, Hole, Map, Span, Text, limits, sort_by_key};
use crate::tools::image;

pub static OVERRIDDEN: Rule = Rule::new(
    "overridden-command",
    "Only a stage's last `CMD` and last `ENTRYPOINT` count. An earlier one never runs: use `RUN` \
        for a build step, or one script for several programs.",
    Example {
        format: "dockerfile",
        bad: "CMD [\"migrate\"]\nCMD [\"serve\"]\n",
        good: "CMD [\"sh\", \"-c\", \"migrate && exec serve\"]\n",
    },
);

/// The bytes of variables that may be copied into all commands together.
const BUDGET: usize = 32 * limits::VALUE_BYTES;

#[derive(Clone, Default)]
struct Stage {
    name: String,
    shell: Vec<Text>,
    /// What the base image has as `/bin/sh`, where its name tells.
    sh: Option<Dialect>,
    env: Map<String, Text>,
    /// They exist only while the image is built.
    args: Map<String, Text>,
    cwd: Option<Text>,
    has_user: bool,
    entrypoint: Option<Rc<Form>>,
    cmd: Option<Rc<Form>>,
    /// The `ENTRYPOINT` and the `CMD` of this very stage.
    own: [Option<Span>; 2],
}

struct Builder<'a, 'b> {
    reading: &'a mut Reading<'b>,
    escape: char,
    stage: Stage,
    earlier: Map<String, Stage>,
    /// The `ARG`s before the first `FROM`.
    global: Option<Map<String, Text>>,
    /// It runs in the finished container, so it waits for the end of its stage.
    health: Option<&'a Instruction>,
    budget: usize,
}

pub fn build(instructions: &[Instruction], escape: char, reading: &mut Reading<'_>) {
    let first = reading.commands.len();
    let stage = Stage::on("", escape, reading.options);
    let mut builder = Builder {
        reading,
        escape,
        stage,
        earlier: Map::default(),
        global: None,
        health: None,
        budget: BUDGET,
    };
    for instruction in instructions {
        builder.apply(instruction);
    }
    builder.finish_stage();
    sort_by_key(&mut reading.commands[first..], |command| command.span.start);
}

impl Stage {
    /// A stage on an image that is not in the paste.
    fn on(image: &str, escape: char, options: &Options) -> Self {
        let is = |names: &str| names.split(' ').any(|name| image.contains(name));
        let shell = if escape == '`' || is("windows nanoserver servercore") {
            "cmd /S /C"
        } else {
            "/bin/sh -c"
        };
        let sh = image::shell_of(image, options);
        Self { shell: shell.split(' ').map(Text::from).collect(), sh, ..Self::default() }
    }
}

impl<'a> Builder<'a, '_> {
    fn apply(&mut self, instruction: &'a Instruction) {
        let arguments = &instruction.arguments;
        match instruction.keyword {
            "RUN" | "CMD" | "ENTRYPOINT"
                if instruction.deferred || instruction.keyword == "RUN" =>
            {
                let form = self.form(instruction, arguments);
                let label = format!(
                    "{}{}",
                    if instruction.deferred { "ONBUILD " } else { "" },
                    instruction.keyword
                );
                let place =
                    if instruction.keyword == "RUN" { Place::Build } else { Place::Container };
                self.emit(&label, instruction.span, place, vec![form]);
            }
            _ if instruction.deferred => {}
            "CMD" | "ENTRYPOINT" => self.set_start(instruction),
            "HEALTHCHECK" => self.health = Some(instruction),
            "FROM" => self.begin_stage(arguments),
            "SHELL" => self.set_shell(instruction),
            "ENV" | "ARG" => self.assign(instruction),
            "USER" => self.stage.has_user = true,
            "WORKDIR" => {
                let path = self.expand(arguments);
                let base =
                    self.stage.cwd.take().filter(|base| base.len() < limits::VALUE_BYTES >> 8);
                self.stage.cwd = Some(match base {
                    Some(base) if !path.as_str().starts_with('/') && path.hole_at(0).is_none() => {
                        Text::join(
                            [&base, &path],
                            if base.as_str().ends_with('/') { "" } else { "/" },
                        )
                    }
                    _ => path,
                });
            }
            _ => {}
        }
    }

    fn expand(&mut self, word: &Text) -> Text {
        let stage = &self.stage;
        let value = |name: &str| {
            stage.env.get(name).or(stage.args.get(name)).filter(|_| self.budget > 0).cloned()
        };
        let text = expansion::expand(word, self.escape, &value);
        self.budget = self.budget.saturating_sub(text.len() * 8);
        text
    }

    fn begin_stage(&mut self, arguments: &Text) {
        self.finish_stage();
        let finished = std::mem::take(&mut self.stage);
        let global = self.global.get_or_insert_with(|| finished.args.clone());
        self.earlier.insert(finished.name.clone(), finished);
        let words: Vec<_> = words(arguments.as_str(), self.escape)
            .take(3)
            .map(|word| arguments.slice(word))
            .collect();
        let image = words
            .first()
            .map(|image| expansion::expand(image, self.escape, &|name| global.get(name).cloned()));
        let image = image.unwrap_or_default().as_str().to_ascii_lowercase();
        let base = self.earlier.get(&image).filter(|_| !image.is_empty() && self.budget > 0);
        self.stage =
            base.cloned().unwrap_or_else(|| Stage::on(&image, self.escape, self.reading.options));
        self.stage.name =
            words.get(2).map(|name| name.as_str().to_ascii_lowercase()).unwrap_or_default();
        self.stage.own = [None; 2];
        self.budget = self.budget.saturating_sub(self.weight());
    }

    /// About the bytes that a copy of the stage's variables takes.
    fn weight(&self) -> usize {
        let values = self
            .stage
            .env
            .values()
            .chain(self.stage.args.values())
            .chain(&self.stage.cwd)
            .chain(&self.stage.shell);
        values.map(|value| value.len() + 200).sum()
    }

    fn set_shell(&mut self, instruction: &Instruction) {
        let arguments = &instruction.arguments;
        let items = json::parse(arguments).filter(|items| !items.is_empty());
        match items.and_then(|items| {
            items.into_iter().take(limits::NESTING).map(|item| item.text).collect()
        }) {
            Some(shell) => self.stage.shell = shell,
            None => {
                let split = || arguments.as_str().split_whitespace().map(str::to_owned).collect();
                let meant = json::array(
                    json::meant(arguments.as_str()).map_or_else(split, |meant| meant.words),
                );
                let finding = syntax_error::RULE
                    .error(instruction.span, "`SHELL` takes only a JSON array of strings.");
                let fix =
                    Fix::new("write valid JSON", [arguments.replace(0..arguments.len(), &meant)]);
                self.reading.findings.push(
                    finding
                        .printing("SHELL requires the arguments to be in JSON form")
                        .proposing(fix),
                );
            }
        }
    }

    fn assign(&mut self, instruction: &Instruction) {
        let (arguments, is_env) = (&instruction.arguments, instruction.keyword == "ENV");
        // All values on a line see the variables as they were before it.
        let mut assigned = Vec::new();
        for word in words(arguments.as_str(), self.escape) {
            let written = &arguments.as_str()[word.clone()];
            let name = written.split('=').next().unwrap_or(written);
            let value = match word.start + name.len() + 1 {
                start if start <= word.end => Some(arguments.slice(start..word.end)),
                _ => is_env.then(|| {
                    arguments.slice(word.end..arguments.len()).trim_matches(char::is_whitespace)
                }),
            };
            let value = value.map(|value| self.expand(&value));
            let reference = Hole::new(
                text::Stage::Environment,
                name,
                arguments.slice(word.start..word.start + name.len()),
            );
            assigned.push((
                name.trim_matches(['"', '\'']),
                if is_env { value.unwrap_or_default() } else { self.argument(reference, value) },
            ));
            // `ENV NAME the rest of the line`.
            if is_env && name == written {
                break;
            }
        }
        let variables = if is_env { &mut self.stage.env } else { &mut self.stage.args };
        variables.extend(assigned.into_iter().map(|(name, value)| (name.to_owned(), value)));
    }

    /// A build argument's value: the user's, or its default, or unknown.
    fn argument(&mut self, reference: Hole, default: Option<Text>) -> Text {
        let global = self.global.as_ref().and_then(|global| global.get(&reference.name));
        let reference =
            Hole { written: format!("${}", reference.name).as_str().into(), ..reference };
        match default.or(global.cloned()) {
            Some(default) => {
                let given =
                    self.reading.ask(&reference, Some("taken at the build argument's default"));
                given.map_or(default, Text::from)
            }
            None => self.reading.resolve(reference),
        }
    }

    fn form(&mut self, instruction: &Instruction, written: &Text) -> Rc<Form> {
        let mut form =
            Form::read(instruction, written, &self.stage.shell, &mut self.reading.findings);
        let flags = &instruction.flags;
        if matches!(instruction.keyword, "CMD" | "ENTRYPOINT") && flags.len() > 2 {
            let error = format!(
                "unknown flag: {}",
                flags.as_str()[2..].split(['=', ' ']).next().unwrap_or_default()
            );
            let message = "The builder takes a leading `--word` for a flag of its own. Arguments for the program belong in a JSON array.";
            let all = format!("{} {}", flags.as_str(), written.as_str());
            let array = json::array(all.split_whitespace().map(str::to_owned));
            let edits = [
                flags.replace(0..flags.len(), &array),
                instruction
                    .line
                    .replace(instruction.line.len() - written.len()..instruction.line.len(), ""),
            ];
            let fix = Fix::new("write it as a JSON array", edits)
                .filter(|_| !all.contains(['"', '\'', '$', '[']));
            self.reading.findings.push(
                syntax_error::RULE
                    .error(flags.span_of(0..flags.len()), message)
                    .printing(&error)
                    .proposing(fix),
            );
            form.refusal = Some(error);
        }
        Rc::new(form)
    }

    fn set_start(&mut self, instruction: &Instruction) {
        let mut form = self.form(instruction, &instruction.arguments);
        // An instruction that does not parse stops the build, even where a later one replaces it.
        let replaced =
            if instruction.keyword == "CMD" { &self.stage.cmd } else { &self.stage.entrypoint };
        if let Some(refusal) = replaced.as_ref().and_then(|earlier| earlier.refusal.clone()) {
            Rc::make_mut(&mut form).refusal = Some(refusal);
        }
        let form = Some(form);
        let (stage, is_cmd) = (&mut self.stage, instruction.keyword == "CMD");
        if let Some(earlier) = stage.own[usize::from(is_cmd)].replace(instruction.span) {
            let message =
                format!("A later `{}` replaces this one, so it never runs.", instruction.keyword);
            self.reading.findings.push(OVERRIDDEN.warning(earlier, message));
        }
        if is_cmd {
            stage.cmd = form;
        } else {
            stage.entrypoint = form;
            stage.cmd.take_if(|_| stage.own[1].is_none());
        }
    }

    fn finish_stage(&mut self) {
        if let Some(health) = self.health.take()
            && super::instructions::keyword(health.arguments.as_str()) == Some("CMD")
        {
            let form = self.form(health, &after_keyword(&health.arguments).0);
            self.emit("HEALTHCHECK", health.span, Place::Container, vec![form]);
        }
        let Some(span) = self.stage.own.into_iter().flatten().reduce(Span::cover) else { return };
        let parts = [("ENTRYPOINT", &self.stage.entrypoint), ("CMD", &self.stage.cmd)];
        let present = parts.into_iter().filter_map(|(name, form)| Some((name, form.clone()?)));
        // `[]` and `[""]` clear the entrypoint.
        let (names, forms): (Vec<_>, Vec<_>) = present
            .filter(|(name, form)| {
                form.argv.len()
                    > usize::from(*name != "CMD" && form.argv.iter().all(Text::is_empty))
            })
            .unzip();
        if !forms.is_empty() {
            self.emit(&names.join(" + "), span, Place::Container, forms);
        }
    }

    fn emit(&mut self, instruction: &str, span: Span, place: Place, forms: Vec<Rc<Form>>) {
        if self.reading.is_full() {
            return;
        }
        let had_budget = self.budget > 0;
        self.budget = self.budget.saturating_sub(if had_budget { self.weight() } else { 0 });
        self.reading.findings.extend(
            (had_budget && self.budget == 0)
                .then(|| limit::exceeded(span, BUDGET, "bytes of variables")),
        );
        let stage = &self.stage;
        let label = if stage.name.is_empty() {
            instruction.to_owned()
        } else {
            format!("{} › {instruction}", stage.name)
        };
        let mut command = Command::new(label, span, place);
        for form in &forms {
            command.add_layer("Dockerfile", form.account);
            command.refusal = command.refusal.or(form.refusal.clone());
        }
        command.layers.dedup();
        match instruction {
            "CMD" => command.add_layer("Runtime", "The base image is taken to have no `ENTRYPOINT`, which would come first."),
            "ENTRYPOINT + CMD" => command.add_layer("Runtime", "The container's argv is `ENTRYPOINT` followed by `CMD`, each with its own shell if it has one."),
            _ => {}
        }
        command.settings.extend(stage.has_user.then(|| "USER".to_owned()));
        let args = stage
            .args
            .iter()
            .filter(|(name, _)| place == Place::Build && !stage.env.contains_key(*name));
        let variables = args.chain(&stage.env).take(if had_budget { usize::MAX } else { 0 });
        let env: Environment =
            variables.map(|(name, value)| (name.clone(), value.clone())).collect();
        let argv = forms.iter().flat_map(|form| form.argv.clone()).collect();

        command.invocations.push(Invocation {
            env,
            sh: stage.sh,
            cwd: stage.cwd.clone(),
            script: forms[0].script.clone(),
            ..Invocation::new(argv)
        });
        command.mender = Some(Rc::new(move |change| mend::mend(&forms, change)));
        self.reading.commands.push(command);
    }
}
