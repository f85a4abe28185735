//! Decoding a string, with its interpolations and directives, to mapped text.

use std::ops::Range;

use super::{Evaluator, Value};
use crate::rules::{outer_layer_expands, wrong_value_type};
use crate::syntax::hcl::{self, Expr, Form, Part, Role, Template};
use crate::text::{Hole, Limit, Text};
use crate::toolkit::hcl::Product;

/// What follows a value in `'${replace(value, "'", "'\\''")}'`, which quotes it for a shell.
pub const SHELL_QUOTING: &str = r#", "'", "'\\''")"#;

/// A string as it is decoded.
struct Output {
    /// Its source, which escapes what is written into it.
    source: Text,
    start: usize,
    text: Text,
}

impl Output {
    fn local(&self, range: &Range<usize>) -> Range<usize> {
        range.start.saturating_sub(self.start)..range.end.saturating_sub(self.start)
    }

    fn written(&self, range: &Range<usize>) -> Text {
        self.source.slice(self.local(range))
    }

    fn copy(&mut self, range: &Range<usize>) {
        self.text.push_slice(&self.source, self.local(range));
    }
}

impl<'a> Evaluator<'a, '_> {
    pub(super) fn template(
        &mut self,
        template: &'a Template<'a>,
        range: &Range<usize>,
    ) -> Option<Value> {
        if let Some(inner) = template.wrapped().filter(|inner| !self.is_left_for_client(inner)) {
            return Some(self.evaluate(inner));
        }
        self.spend(range, range.len())?;
        let source =
            self.text.slice(range.clone()).within(template.style.escaper(self.text.as_str()));
        let mut output = Output { source, start: range.start, text: Text::new() };
        self.parts(&template.parts, &mut output)?;
        Some(Value::string(hcl::normalize(output.text)))
    }

    fn parts(&mut self, parts: &'a [Part<'a>], output: &mut Output) -> Option<()> {
        // Where the source has been decoded up to, which may be one quote into a part.
        let mut done = 0;
        for (index, Part { range, role }) in parts.iter().enumerate() {
            let range = &(range.start.max(done)..range.end);
            let lacking = self.reading.values.lacking();
            self.spend(range, 0)?;
            self.allow(Limit::ValueBytes, output.text.len(), range)?;
            match role {
                Role::Text => match self.quoted_hole(range, &parts[index + 1..], output) {
                    Some(end) => done = end,
                    None => output.copy(range),
                },
                Role::Escape(c) => {
                    let at = output.local(range);
                    output.text.push_decoded(c.encode_utf8(&mut [0; 4]), &output.source, at);
                }
                Role::Interpolation(_) if range.is_empty() => {}
                Role::Interpolation(expr) if self.is_left_for_client(expr) => output.copy(range),
                Role::Interpolation(expr) => self.interpolate(expr, range, output),
                Role::If(test, then, otherwise) => match self.evaluate(test).as_bool() {
                    Some(holds) => self.branch(if holds { then } else { otherwise }, output)?,
                    None => self.undecided(range, then, lacking, output),
                },
                Role::For(over, body) => {
                    let before = std::mem::take(&mut output.text);
                    let looped = self.each_turn(over, &mut |this| this.branch(body, output));
                    let turns = std::mem::replace(&mut output.text, before);
                    match looped {
                        Some(()) => output.text.push(&turns),
                        None => self.undecided(range, body, lacking, output),
                    }
                }
            }
        }
        Some(())
    }

    /// Nomad keeps a name that it does not know as text, with its `${` and `}`.
    fn is_left_for_client(&self, expr: &Expr<'_>) -> bool {
        let Form::Name(name) = expr.form else { return false };
        // Where a brace follows, it repeats some of the text by mistake.
        let after = self.source(&(expr.range.end..self.text.len())).trim_start_matches(' ');
        let is_garbled = after
            .strip_prefix('}')
            .is_some_and(|rest| rest.trim_start_matches(' ').starts_with('}'));
        self.product == Product::Nomad
            && !is_garbled
            && !matches!(name, "true" | "false" | "null")
            && self.bound(name).is_none()
    }

    fn branch(&mut self, parts: &'a [Part<'a>], output: &mut Output) -> Option<()> {
        self.depth += 1;
        let done = self.parts(parts, output);
        self.depth -= 1;
        done
    }

    fn interpolate(&mut self, expr: &'a Expr<'a>, range: &Range<usize>, output: &mut Output) {
        let written = output.written(range);
        self.check_positional(expr, &written);
        let (gap, known) = match self.evaluate(expr) {
            Value::Scalar(_, text) if is_written_in_place(expr) => return output.text.push(&text),
            Value::Scalar(_, text) => (self.gap(&expr.range), Some(text)),
            Value::Unknown(gap) | Value::Spread(gap) => (gap, None),
            other => {
                let what = if other.collection().is_some() { "a collection" } else { "null" };
                let message = format!("This is {what}, which cannot be part of a string.");
                let title = "Invalid template interpolation value";
                self.fail::<()>(&wrong_value_type::RULE, &expr.range, title, &message);
                (self.gap(&expr.range), None)
            }
        };
        let hole = self.hole(&gap, written);
        output.text.push(&match known {
            Some(text) => self.reading.values.fill(hole, &text),
            None => self.reading.values.resolve_expression(hole, gap.waits),
        });
    }

    /// `${1}` is valid, and is the number 1.
    fn check_positional(&mut self, expr: &Expr<'_>, written: &Text) {
        if let Form::Number(digits) = expr.form
            && written.len() == digits.len() + 3
            && digits.len() <= 2
        {
            let message = format!(
                "{} turns `${{{digits}}}` into the number {digits}, so the shell never sees a \
                 parameter.",
                self.product.name()
            );
            let finding = outer_layer_expands::RULE.warning(written.extent(), message);
            self.reading.report(
                finding.fixed_by("write $${ to leave it for the shell", written.insert(0, "$")),
            );
        }
    }

    /// Reads `text` and what follows it as an unknown value quoted for a shell, if that is what
    /// they end in. Gives the offset after the closing quote.
    fn quoted_hole(
        &mut self,
        text: &Range<usize>,
        next: &'a [Part<'a>],
        output: &mut Output,
    ) -> Option<usize> {
        let [Part { range, role: Role::Interpolation(expr) }, after, ..] = next else {
            return None;
        };
        let Form::Call { name: "replace", arguments, .. } = &expr.form else { return None };
        let quoted = self.source(text).ends_with('\'')
            && self.source(&after.range).starts_with('\'')
            && (text.end, range.end) == (range.start, after.range.start)
            && self.source(&(arguments.first()?.range.end..expr.range.end)) == SHELL_QUOTING;
        let Value::Unknown(gap) = quoted.then(|| self.evaluate(&arguments[0]))? else {
            return None;
        };
        let hole = self.hole(&gap, output.written(&(text.end - 1..range.end + 1)));
        self.reading.values.ask_expression(&hole, gap.waits).is_none().then(|| {
            output.copy(&(text.start..text.end - 1));
            output.text.push(&Text::hole(Hole { shell_quoted: true, ..hole }));
            range.end + 1
        })
    }

    /// A directive whose text is not known. If it gives whole lines, what follows starts a line.
    fn undecided(
        &mut self,
        range: &Range<usize>,
        body: &[Part<'_>],
        lacking: usize,
        output: &mut Output,
    ) {
        let gap = self.gap_since(range, lacking);
        let hole = self.hole(&gap, output.written(range));
        output.text.push(&self.reading.values.resolve_expression(hole, gap.waits));
        if self.gives_lines(body) {
            output.text.push_str("\n");
        }
    }

    fn gives_lines(&self, body: &[Part<'_>]) -> bool {
        let text = |part: &Part<'_>| self.source(&part.range).trim_end_matches([' ', '\t']);
        body.iter().rfind(|part| !text(part).is_empty()).is_some_and(|last| match &last.role {
            Role::Escape(c) => *c == '\n',
            Role::If(_, body, _) | Role::For(_, body) => self.gives_lines(body),
            _ => text(last).ends_with('\n'),
        })
    }
}

/// Whether the value's text stands in the expression itself, rather than behind a reference.
fn is_written_in_place(expr: &Expr<'_>) -> bool {
    match &expr.form {
        Form::Group(inner) => is_written_in_place(inner),
        Form::Conditional(parts) => parts[1..].iter().all(is_written_in_place),
        form => matches!(form, Form::Template(_)),
    }
}
