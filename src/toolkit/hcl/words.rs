//! Turning values into the strings and lists of strings that a command is made of.

use std::ops::Range;
use std::rc::Rc;

use super::edit::{self, Editor};
use super::eval::{Evaluator, Item, Value};
use super::{Product, diagnose};
use crate::command::{Command, Environment, Fix, Host, Reading, Setting};
use crate::process::split_plain;
use crate::rules::{misspelled_key, wrong_value_type};
use crate::syntax::hcl::{Block, Body, Document, Expr, Form, Role, Style};
use crate::syntax::shell;
use crate::text::{Set, Text, listed};
use crate::toolkit::{Field, script};

const WRONG_TYPE: &str = "Incorrect attribute value type";

#[derive(Clone)]
pub struct Word {
    pub text: Text,
    /// The expression, where the word is written out as an item of a list.
    pub written: Option<Range<usize>>,
}

impl From<Text> for Word {
    fn from(text: Text) -> Self {
        Self { text, written: None }
    }
}

pub fn texts(words: &[Word]) -> Vec<Text> {
    words.iter().map(|word| word.text.clone()).collect()
}

/// The words of a string that stands where an argv should. If it needs a shell, it follows `shell`.
pub fn as_argv(text: &Text, shell: &[&str]) -> Option<Vec<Text>> {
    let through_shell = || shell.iter().map(|&word| word.into()).chain([text.clone()]).collect();
    Some(split_plain(text).unwrap_or_else(through_shell))
}

pub fn host_of(image: Option<&Value>) -> Host {
    image.and_then(Value::text).map(|image| Host::of_image(image.as_str())).unwrap_or_default()
}

/// What a null in a list of strings does.
#[derive(Clone, Copy)]
pub enum Nulls {
    Dropped,
    /// With Terraform's error.
    Refused(&'static str),
}

/// An evaluator, with what readers need to offer fixes.
pub struct Reader<'a, 'o> {
    pub eval: Evaluator<'a, 'o>,
    pub editor: Editor,
    /// Where the strings start that have been searched for documents.
    pub surveyed: Set<usize>,
}

impl<'a, 'o> Reader<'a, 'o> {
    pub fn open(
        product: Product,
        text: &'a Text,
        document: &'a Document<'a>,
        reading: &'a mut Reading<'o>,
    ) -> Self {
        let editor = Editor { text: Rc::new(text.clone()) };
        let eval = Evaluator::new(product, text, document, reading);
        Self { eval, editor, surveyed: Set::default() }
    }

    /// `top_level` names the blocks that a whole file is made of.
    pub fn report_syntax(&mut self, document: &Document<'_>, top_level: &str) {
        let starts_a_file = document.body.attributes.is_empty()
            && document.body.blocks.first().is_some_and(|block| listed(top_level, block.kind));
        for error in &document.errors {
            let finding = diagnose::finding(error, &self.editor, self.eval.product, starts_a_file);
            self.eval.reading.report(finding);
        }
    }

    /// Starts on the block at `range`, which runs something and is refused or not on its own.
    pub fn enter(&mut self, range: &Range<usize>) {
        (self.eval.unit, self.eval.outcome) = (range.clone(), Default::default());
    }

    /// Says at a block's first word why it is not read.
    pub fn skip(&mut self, block: &Block<'_>, why: &str) {
        self.eval.not_modelled(&(block.range.start..block.range.start + block.kind.len()), why);
    }

    /// The items of a list, to be edited. `escape` adds a tool's own escapes to a new word.
    pub fn list_field(&self, words: Vec<Word>, escape: fn(&Text) -> Text) -> Field {
        let editor = self.editor.clone();
        Field::new(texts(&words), move |range, with| {
            editor.splice(&words, range, &Vec::from_iter(with.iter().map(escape)))
        })
    }

    pub fn field(&mut self, body: &'a Body<'a>, name: &str) -> Option<Item> {
        let attribute = body.attribute(name)?;
        let item = self.eval.item(self.eval.text.slice(attribute.name_range()), &attribute.value);
        Some(item).filter(Item::is_set)
    }

    /// Where the item is written, or else where its value comes from.
    fn place(&self, item: &Item) -> Range<usize> {
        let unknown = match &item.value {
            Value::Unknown(gap) | Value::Spread(gap) => gap.source.clone(),
            _ => self.eval.unit.clone(),
        };
        let place = item.written.clone().unwrap_or(unknown);
        let source = self.eval.source(&place);
        let is_wrapped = source.starts_with("\"${") && source.ends_with("}\"");
        place.start + usize::from(is_wrapped)..place.end - usize::from(is_wrapped)
    }

    /// A hole for an item that is not known, or is not what it should be.
    pub fn hole(&mut self, item: &Item, splits: bool) -> Text {
        let at = self.place(item);
        let gap = match &item.value {
            Value::Unknown(gap) | Value::Spread(gap) => gap.clone(),
            _ => self.eval.gap(&at),
        };
        self.eval.unknown(&gap, &at, splits)
    }

    pub fn reject(&mut self, item: &Item, title: &str, message: &str, fix: Option<Fix>) {
        let span = match &item.written {
            Some(written) => self.eval.span(written),
            None => item
                .value
                .text()
                .and_then(Text::span)
                .or(item.key.span())
                .unwrap_or(self.eval.span(&self.eval.unit)),
        };
        if !self.eval.outcome.assumed || self.is_literal(item.written.as_ref()) {
            self.eval.refuse(wrong_value_type::RULE.error(span, message).proposing(fix), title);
        }
    }

    /// Whether the expression has the same type whatever the variables are.
    fn is_literal(&self, written: Option<&Range<usize>>) -> bool {
        let source = written.map_or("", |written| self.eval.source(written));
        source == "null" || source.starts_with(['"', '<', '[']) && !source.starts_with("\"${")
    }

    pub fn string(&mut self, item: &Item) -> Text {
        if let Some(text) = item.value.text() {
            return text.clone();
        }
        if item.value.collection().is_some() {
            let words = item.value.sequence().unwrap_or_default().iter();
            let words: Option<Vec<Text>> =
                words.map(|word| word.value.text().map(Text::unfilled)).collect();
            let fix = words.zip(item.written.clone()).filter(|_| !item.key.is_empty()).and_then(
                |(words, at)| {
                    let spelled = edit::string(&shell::join(&words), self.editor.indent(at.start));
                    Fix::new("make it one string", [self.editor.put(at, &spelled)])
                },
            );
            self.reject(
                item,
                WRONG_TYPE,
                "A string is required here, and this is a collection.",
                fix,
            );
        }
        self.hole(item, matches!(item.value, Value::Spread(_)))
    }

    /// `wrap` makes a list of a string that was given in place of one.
    pub fn list(
        &mut self,
        item: &Item,
        nulls: Nulls,
        wrap: &dyn Fn(&Text) -> Option<Vec<Text>>,
    ) -> Vec<Word> {
        let Some(items) = item.value.sequence() else {
            if !matches!(item.value, Value::Unknown(_)) {
                let fix = self.make_list(item, wrap);
                let message = format!("`{}` has to be a list of strings.", item.key.written());
                self.reject(item, WRONG_TYPE, &message, fix);
            }
            return vec![self.hole(item, true).into()];
        };
        let mut words = Vec::new();
        for item in items {
            match (&item.value, nulls) {
                (Value::Null, Nulls::Dropped) => continue,
                (Value::Null, Nulls::Refused(title)) => {
                    let word = [Word { text: Text::new(), written: item.written.clone() }];
                    let fix = Fix::new("remove it", [self.editor.splice(&word, 0..1, &[])]);
                    self.reject(item, title, "This list cannot hold null.", fix);
                }
                _ => {}
            }
            words.push(Word { text: self.list_item(item), written: item.written.clone() });
        }
        words
    }

    /// A word that a variable gives keeps its reference, so that a fix can write that again. A
    /// longer text may be a script, whose faults are shown and mended where it is defined.
    fn list_item(&mut self, item: &Item) -> Text {
        let text = self.string(item);
        let Some(at) = item.written.as_ref().map(|_| self.place(item)) else { return text };
        let expression = self.eval.source(&at).trim_start_matches("${").trim_end_matches('}');
        let is_path = expression.starts_with(char::is_alphabetic)
            && expression.contains('.')
            && expression.chars().all(|c| c.is_alphanumeric() || "._-[]".contains(c));
        if !is_path || !text.is_one_plain_word() {
            return text;
        }
        let gap = self.eval.gap(&at);
        let reference = self.eval.hole(&gap, self.eval.text.slice(at));
        self.eval.reading.values.fill(reference, &text)
    }

    /// Words that `wrap` adds before the string as it stands, or that take its place.
    pub fn make_list(&self, item: &Item, wrap: &dyn Fn(&Text) -> Option<Vec<Text>>) -> Option<Fix> {
        let (at, text) = (item.written.clone()?, item.value.text()?);
        let (written, indent) = (self.editor.source(&at), self.editor.indent(at.start));
        let spell = |word: &Text| match word.as_str() == text.as_str() {
            true if written.starts_with("<<") => format!("{written}\n{indent}"),
            true => written.to_owned(),
            false => crate::syntax::hcl::quoted(&edit::segments(&word.unfilled())),
        };
        let list = wrap(text)?.iter().map(spell).collect::<Vec<_>>().join(", ");
        Fix::new("make it a list", [self.editor.text.replace(at, &format!("[{list}]"))])
    }

    /// An `image` that is written out. One in a variable is not worth asking for.
    pub fn image(&mut self, body: &'a Body<'a>) -> Option<Item> {
        let written = self.eval.text.slice(body.get("image")?.range.clone());
        Some(Item::keyed("image", Value::string(written.trim_matches(|c| c == '"'))))
    }

    /// A map of strings. Null values are left out.
    pub fn environment(&mut self, item: &Item, command: &mut Command) -> Environment {
        let Some(entries) = item.value.entries() else {
            if !matches!(item.value, Value::Unknown(_)) {
                self.reject(item, WRONG_TYPE, "The environment has to be a map of strings.", None);
            }
            Rc::make_mut(&mut command.unit).add(item.key.written(), Setting::OpenEnvironment);
            return Vec::new();
        };
        let set = entries.iter().filter(|entry| entry.is_set());
        set.map(|entry| (entry.key.as_str().to_owned(), self.string(entry))).collect()
    }

    /// Reports each name in `body` that is a slip for one of `known`.
    pub fn check_spelling(&mut self, body: &Body<'_>, known: &[&str]) {
        let attributes = body.attributes.iter().map(|attribute| (attribute.name, attribute.start));
        let names =
            attributes.chain(body.blocks.iter().map(|block| (block.kind, block.range.start)));
        for (name, start) in names {
            if let Some(intended) = misspelled_key::intended(name, known) {
                let key = self.eval.text.slice(start..start + name.len());
                let title = if body.attribute(name).is_some() {
                    "Unsupported argument"
                } else {
                    "Unsupported block type"
                };
                let finding = misspelled_key::finding(&key, intended, self.eval.product.name());
                self.eval.refuse(finding, title);
            }
        }
    }

    /// `$$` before a name, in a script that nothing after HCL undoubles.
    pub fn check_dollars(&mut self, script: &Text) {
        let message = format!(
            "{} only undoubles `$$` before `{{`, so the shell puts its process ID here.",
            self.eval.product.name()
        );
        self.eval.reading.findings.extend(script::doubled_dollars(script, &message));
    }

    /// What HCL did to the strings in `expr`, for the layer-by-layer account.
    pub fn account(&self, expr: &'a Expr<'a>) -> String {
        let mut deeds = Vec::new();
        self.deeds(expr, &mut deeds);
        match self.eval.behind(expr).form {
            Form::Tuple(_) => deeds.insert(0, "Each item is one string, as it stands."),
            _ if deeds.is_empty() => deeds.push("The string arrives as it is written."),
            _ => {}
        }
        if !self.eval.outcome.defaulted.is_empty() {
            deeds.push("Variables that have no value take their defaults.");
        }
        deeds.join(" ")
    }

    fn deeds(&self, expr: &'a Expr<'a>, deeds: &mut Vec<&'static str>) {
        let mut did = |deed| deeds.extend((!deeds.contains(&deed)).then_some(deed));
        let template = match &expr.form {
            Form::Template(template) => template,
            Form::Tuple(items) => return items.iter().for_each(|item| self.deeds(item, deeds)),
            Form::Number(_) => return did("Numbers become their shortest spelling."),
            _ => return did("The expression is evaluated."),
        };
        match &template.style {
            Style::Quoted => {}
            Style::Heredoc { margin } if margin.is_empty() => {
                did("The heredoc keeps its backslashes and quotes.")
            }
            Style::Heredoc { .. } => {
                did("`<<-` removes the common indentation, and keeps backslashes and quotes.")
            }
        }
        for part in &template.parts {
            match part.role {
                Role::Text => {}
                _ if self.eval.source(&part.range).starts_with('\\') => {
                    did("Backslash escapes are decoded.")
                }
                Role::Escape('$') => did("`$${` becomes `${`."),
                Role::Escape(_) => did("`%%{` becomes `%{`."),
                Role::Interpolation(_) => {
                    did("Each `${…}` is replaced by its value, with no quoting.")
                }
                Role::If(..) | Role::For(..) => did("`%{…}` directives choose or repeat text."),
            }
        }
    }
}
