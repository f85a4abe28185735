//! Finding the blocks that hold commands, in a file or in an excerpt of one.

use std::ops::Range;
use std::rc::Rc;

use super::TOP_LEVEL;
use super::docker::{CONTAINER_KEYS, SERVICE_KEYS};
use super::pod::PROBE_BLOCKS;
use crate::command::{Command, Finding, Place, Setting};
use crate::rules::misspelled_key;
use crate::syntax::hcl::{Block, Body, Document, Expr, Form};
use crate::text::{Limit, Map, Span, listed};
use crate::toolkit::hcl::eval::{Evaluator, Item, Outcome, Shape, Value};
use crate::toolkit::hcl::words::Reader;
use crate::toolkit::note_defaults;

/// A body to read commands from.
#[derive(Clone)]
pub struct Unit<'a> {
    pub body: &'a Body<'a>,
    pub range: Range<usize>,
    /// The top-level block that it is in. An excerpt has none.
    pub owner: Option<&'a Block<'a>>,
    /// What the owner's `count` or `for_each` met.
    outcome: Outcome,
    /// What decides how often it runs, where that is not known.
    pub repeats: Vec<String>,
    /// Its `count` or `for_each` gives it no turn at all.
    pub is_absent: bool,
}

impl<'a> Unit<'a> {
    fn new(body: &'a Body<'a>, range: Range<usize>, owner: Option<&'a Block<'a>>) -> Self {
        Self {
            body,
            range,
            owner,
            outcome: Outcome::default(),
            repeats: Vec::new(),
            is_absent: false,
        }
    }

    pub fn inner(&self, body: &'a Body<'a>, range: &Range<usize>) -> Self {
        Self { body, range: range.clone(), ..self.clone() }
    }

    /// Empty in an excerpt.
    pub fn resource_type(&self) -> &'a str {
        self.owner
            .map_or("", |owner| if owner.kind == "module" { owner.kind } else { owner.label(0) })
    }

    pub fn label(&self, names: &[&str]) -> String {
        let owner = self.owner.map(|owner| match owner.labels[..] {
            [(of_type, _), (name, _)] => [of_type, ".", name].concat(),
            _ => [owner.kind, " ", owner.label(0)].concat(),
        });
        let names = owner.as_deref().into_iter().chain(names.iter().copied());
        names.filter(|name| !name.is_empty()).collect::<Vec<_>>().join(" › ")
    }

    pub fn command(&self, kind: &str, eval: &Evaluator<'_, '_>, place: Place) -> Command {
        self.named(&[kind], eval.span(&self.range), place)
    }

    /// A command whose name is the last of `names`, inside the others.
    pub fn named(&self, names: &[&str], span: Span, place: Place) -> Command {
        let name = names
            .iter()
            .rfind(|name| !name.is_empty())
            .map_or_else(|| self.label(&[]), |name| (*name).to_owned());
        Command { label: self.label(names), ..Command::new(name, span, place) }
    }
}

impl<'a> Reader<'a, '_> {
    pub fn file(&mut self, document: &'a Document<'a>) {
        let unit = Unit::new(&document.body, 0..self.eval.text.len(), None);
        let is_read = self.excerpt(&unit, document.lone.as_ref());
        self.contents(&unit, is_read);
    }

    /// Reads arguments that were pasted without their block, if there are any.
    fn excerpt(&mut self, unit: &Unit<'a>, lone: Option<&'a Expr<'a>>) -> bool {
        let has = |name| unit.body.attribute(name).is_some();
        let command = lone.or(unit.body.get("command"));
        let is_list = command.is_some_and(|command| match self.eval.behind(command).form {
            Form::Call { name, .. } => matches!(name, "concat" | "split" | "flatten" | "compact"),
            Form::Tuple(_) | Form::For(_) => true,
            _ => false,
        });
        let has_probe = unit.body.blocks.iter().any(|block| PROBE_BLOCKS.contains(&block.kind));
        if has("inline") {
            self.read(unit, &mut |this| vec![this.remote_exec(unit)]);
        } else if has("entrypoint") || unit.body.block("healthcheck").is_some() {
            self.read(unit, &mut |this| this.docker_container(unit, CONTAINER_KEYS));
        } else if !has("interpreter") && (is_list || has_probe || has("args") || has("image")) {
            self.read(unit, &mut |this| this.container_block(unit, lone, None));
        } else if command.is_some() {
            self.read(unit, &mut |this| vec![this.local_exec(unit, lone)]);
        } else {
            return false;
        }
        true
    }

    /// Runs a reader, and gives its commands whatever makes Terraform refuse the unit.
    fn read(&mut self, unit: &Unit<'a>, reader: &mut dyn FnMut(&mut Self) -> Vec<Command>) {
        if self.eval.reading.is_full() {
            return;
        }
        self.eval.unit = unit.range.clone();
        self.eval.outcome = unit.outcome.clone();
        self.eval.check_syntax(&unit.range);
        // A container's commands share their unit, and have to go on sharing it.
        let mut repeated = Map::default();
        let mut commands = reader(self);
        note_defaults(&mut commands, &Vec::from_iter(self.eval.outcome.defaulted.iter().cloned()));
        for original in &commands {
            let mut command = original.clone();
            command.refusal = command.refusal.or_else(|| self.eval.outcome.refusal.clone());
            if let Some(repeat) = unit.repeats.first()
                && !command.unit.has(Setting::Loop)
            {
                let shared = repeated.entry(Rc::as_ptr(&original.unit)).or_insert_with(|| {
                    Rc::make_mut(&mut command.unit).add(repeat, Setting::Loop);
                    command.unit.clone()
                });
                command.unit = shared.clone();
            }
            self.eval.reading.add(command);
        }
    }

    /// `is_read`: the unit's own commands have been read already.
    fn contents(&mut self, unit: &Unit<'a>, is_read: bool) {
        for attribute in &unit.body.attributes {
            let (value, part) = (&attribute.value, unit.inner(unit.body, &attribute.range()));
            self.eval.outcome = unit.outcome.clone();
            match (unit.resource_type(), attribute.name) {
                (_, "command" | "args" | "inline" | "entrypoint") if is_read => {}
                ("" | "aws_ecs_task_definition", "container_definitions")
                    if !is_definition(unit) =>
                {
                    self.read(&part, &mut |this| this.task_definition(&part, value));
                }
                ("" | "kubernetes_manifest", "manifest")
                    if self.eval.argument_of("yamldecode", value).is_none()
                        && !is_definition(unit) =>
                {
                    self.read(&part, &mut |this| this.manifest(&part, value));
                }
                (
                    "ssh_resource" | "ssh_sensitive_resource",
                    key @ ("pre_commands" | "commands"),
                ) => {
                    self.read(&part, &mut |this| this.ssh_commands(&part, key));
                }
                ("external", "program") => {
                    self.read(&part, &mut |this| vec![this.program(&part, &["program"])]);
                }
                _ => self.survey(unit, attribute.name, &attribute.name_range(), value),
            }
        }
        for block in &unit.body.blocks {
            let is_covered =
                matches!(kind(block), "healthcheck" | "env") || PROBE_BLOCKS.contains(&kind(block));
            if unit.owner.is_none() && listed(TOP_LEVEL, block.kind) {
                self.top_level(block);
            } else if !(is_read && is_covered) {
                self.instances(unit, block, &mut |this, inner| this.nested(unit, inner, block));
            }
        }
    }

    fn nested(&mut self, outer: &Unit<'a>, unit: &Unit<'a>, block: &'a Block<'a>) {
        let of_type = unit.resource_type();
        let in_pod = unit.owner.is_none() || of_type.starts_with("kubernetes_");
        let in_provider = unit.owner.is_some_and(|owner| owner.kind == "provider");
        match (kind(block), block.label(0)) {
            ("provisioner", "local-exec") => {
                self.read(unit, &mut |this| vec![this.local_exec(unit, None)])
            }
            ("provisioner", "remote-exec") => {
                self.read(unit, &mut |this| vec![this.remote_exec(unit)])
            }
            (kind, _) if super::cloud::is_container(of_type, kind, unit) => {
                self.read(unit, &mut |this| this.cloud_container(unit));
            }
            ("container" | "init_container", _) if in_pod => {
                self.read(unit, &mut |this| {
                    let pod = this.pod_block(outer, block);
                    this.container_block(unit, None, Some(pod))
                });
            }
            ("container_spec", _) if of_type == "docker_service" => {
                self.read(unit, &mut |this| this.docker_container(unit, SERVICE_KEYS));
            }
            ("exec", _) if in_provider || unit.body.get("api_version").is_some() => {
                self.read(unit, &mut |this| vec![this.program(unit, &["command", "args"])]);
            }
            (kind, _) => match self.misspelled(block, kind, of_type.starts_with("kubernetes_")) {
                Some(finding) => self.eval.reading.report(finding),
                None => self.contents(unit, false),
            },
        }
    }

    fn misspelled(&self, block: &Block<'_>, kind: &str, in_pod: bool) -> Option<Finding> {
        let ((name, start), known): (_, &[&str]) = match block.labels.first() {
            Some(label) if kind == "provisioner" => (*label, &["local-exec", "remote-exec"]),
            Some((name, _)) if name.ends_with("-exec") => {
                ((kind, block.range.start), &["provisioner"])
            }
            None if in_pod => ((kind, block.range.start), &["container", "init_container"]),
            _ => return None,
        };
        misspelled_key::check(&self.eval.text.slice(start..start + name.len()), known, "Terraform")
    }

    /// Visits a block once for each turn that its `count` or `for_each` gives it.
    fn top_level(&mut self, block: &'a Block<'a>) {
        const CLUES: [&str; 7] =
            ["-exec", "container", "manifest", "program", "command", "<<", "_data"];
        let body = &block.body;
        let mut unit = Unit::new(body, block.range.clone(), Some(block));
        let source = self.eval.source(&block.range);
        let matters = block.kind == "resource" && CLUES.iter().any(|clue| source.contains(clue));
        let visit = &mut |this: &mut Self, unit: &Unit<'a>| {
            let is_container = unit.resource_type() == "docker_container";
            if is_container {
                this.read(unit, &mut |this| this.docker_container(unit, CONTAINER_KEYS));
            }
            this.contents(unit, is_container);
        };
        let first = self.eval.reading.commands.len();
        self.eval.resource = Some(body);
        self.eval.outcome = Outcome::default();
        match (body.get("count").filter(|_| matters), body.get("for_each").filter(|_| matters)) {
            (Some(count), _) => {
                let turns =
                    self.eval.checked(count).as_integer().and_then(|n| usize::try_from(n).ok());
                let turn = |index| {
                    Value::many(
                        Shape::Map,
                        vec![Item::keyed("index", Value::integer(index as i64))],
                    )
                };
                self.repeat(&mut unit, ("count", "count"), count, turns, &turn, visit);
            }
            (_, Some(each)) => self.for_each(&mut unit, "each", each, visit),
            _ => visit(self, &unit),
        }
        self.eval.resource = None;
        if unit.repeats.is_empty() {
            super::unit::join_turns(&mut self.eval.reading.commands[first..]);
        }
    }

    /// Visits a nested block, or each block that a `dynamic` one stands for.
    pub fn instances(
        &mut self,
        outer: &Unit<'a>,
        block: &'a Block<'a>,
        visit: Visit<'_, 'a, Self>,
    ) {
        let dynamic = block.body.block("content").zip(block.body.get("for_each"));
        let Some((content, each)) = dynamic.filter(|_| block.kind == "dynamic") else {
            return visit(self, &outer.inner(&block.body, &block.range));
        };
        let mut unit = outer.inner(&content.body, &block.range);
        // What is not read is not evaluated, so that its variables are not asked for.
        let source = self.eval.source(&block.range);
        if kind(block) != "env"
            && !self.eval.reading.options.reads_containers_in_full
            && !["container", "command", "<<"].iter().any(|clue| source.contains(clue))
        {
            return visit(self, &unit);
        }
        let iterator =
            block.body.get("iterator").map_or(kind(block), |name| self.eval.source(&name.range));
        self.for_each(&mut unit, iterator, each, visit);
    }

    fn for_each(
        &mut self,
        unit: &mut Unit<'a>,
        name: &'a str,
        expr: &'a Expr<'a>,
        visit: Visit<'_, 'a, Self>,
    ) {
        let collection = self.eval.checked(expr);
        let items = collection.counted();
        let turn = |index: usize| {
            let value = items.map_or(Value::Null, |items| items[index].value.clone());
            Value::many(
                Shape::Map,
                vec![Item::keyed("key", collection.key_at(index)), Item::keyed("value", value)],
            )
        };
        self.repeat(unit, (name, "for_each"), expr, items.map(<[_]>::len), &turn, visit);
    }

    /// With no turns, or an unknown number, the block is still shown once.
    fn repeat(
        &mut self,
        unit: &mut Unit<'a>,
        (name, argument): (&'a str, &str),
        expr: &Expr<'_>,
        turns: Option<usize>,
        turn: &dyn Fn(usize) -> Value,
        visit: Visit<'_, 'a, Self>,
    ) {
        let cost = turns.unwrap_or(0).saturating_sub(1).saturating_mul(unit.range.len());
        let turns = turns.filter(|&turns| {
            self.eval.allow(Limit::LoopTurns, turns, &expr.range).is_some()
                && self.eval.spend(&expr.range, cost).is_some()
        });
        self.eval.outcome.assumed |= turns == Some(0);
        unit.outcome = self.eval.outcome.clone();
        let mut values: Vec<Value> = (0..turns.unwrap_or(0)).map(turn).collect();
        if values.is_empty() {
            let source = self.eval.source(&expr.range).lines().next().unwrap_or_default();
            unit.repeats.push(format!("{argument} = {source}"));
            unit.is_absent = turns == Some(0);
            values.push(Value::Unknown(self.eval.gap(&expr.range)));
        }
        for value in values {
            self.eval.bind(name, value);
            visit(self, unit);
            self.eval.unbind();
        }
    }
}

pub type Visit<'v, 'a, R> = &'v mut dyn FnMut(&mut R, &Unit<'a>);

/// The kind of the block, or of those that it generates.
pub fn kind<'a>(block: &Block<'a>) -> &'a str {
    if block.kind == "dynamic" { block.label(0) } else { block.kind }
}

/// Whether the unit only names values, which are read where they are used.
pub fn is_definition(unit: &Unit<'_>) -> bool {
    unit.owner.is_some_and(|owner| matches!(owner.kind, "locals" | "variable" | "output"))
}
