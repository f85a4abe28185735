//! The `$NAME` and `${NAME}` that Compose replaces in every string, from the host's environment.

use crate::command::{Finding, Fix, Reading};
use crate::rules::outer_layer_expands;
use crate::syntax::shell::name_length;
use crate::text::{Edits, Hole, HoleKind, Limit, Stage, Text};

pub struct Interpolated {
    pub text: Text,
    /// Each variable that was read, other than inside a default.
    pub references: Vec<Hole>,
    pub error: Option<Finding>,
}

pub fn escape(text: &str) -> String {
    text.replace('$', "$$")
}

/// Whether it is `${NAME:+word}`, which gives nothing unless the host has the variable.
pub fn is_conditional(hole: &Hole) -> bool {
    let operator = hole.written.as_str().get(hole.name.len() + 2..).unwrap_or_default();
    operator.trim_start_matches(':').starts_with('+')
}

/// The edits that leave a reference, and those inside it, to the container's shell.
pub fn leave_to_shell(written: &Text) -> Edits {
    let source = written.as_str();
    let is_single =
        |at: &usize| !source[..*at].ends_with('$') && !source[at + 1..].starts_with('$');
    let dollars = source.match_indices('$').map(|(at, _)| at).filter(is_single);
    Some(dollars.map(|at| written.insert(at, "$")).collect::<Option<Vec<_>>>()?.concat())
}

/// `offer` puts the variables in the Values panel.
pub fn interpolate(template: &Text, offer: bool, reading: &mut Reading<'_>) -> Interpolated {
    let mut pass = Pass { reading, offer, references: Vec::new(), error: None };
    let text = pass.expand(template, 0);
    Interpolated { text, references: pass.references, error: pass.error }
}

struct Pass<'a, 'b> {
    reading: &'a mut Reading<'b>,
    offer: bool,
    references: Vec<Hole>,
    error: Option<Finding>,
}

impl Pass<'_, '_> {
    fn expand(&mut self, template: &Text, depth: usize) -> Text {
        let literal = template.clone().within(|edit| Some(escape(edit)));
        literal.substitute("$", |at| {
            let rest = &template.as_str()[at + 1..];
            let length = match rest.chars().next()? {
                _ if self.error.is_some() => return None,
                '$' => return Some((at + 2, literal.meaning(at..at + 2, "$"))),
                '{' => braced_length(rest).unwrap_or_else(|| self.invalid(template, at)),
                _ => name_length(rest),
            };
            let end = at + 1 + length;
            (length > 0).then(|| (end, self.reference(template.slice(at..end), depth)))
        })
    }

    fn reference(&mut self, written: Text, depth: usize) -> Text {
        let start = if written.as_str().starts_with("${") { 2 } else { 1 };
        let (name, rest) =
            written.as_str()[start..].split_at(name_length(&written.as_str()[start..]));
        let hole = Hole::new(Stage::Tool, name, written.clone());
        let hole = Hole { kind: HoleKind::HostVariable, ..hole };
        if !self.reading.budget.allows(Limit::Indirection, depth, || written.extent()) {
            return Text::hole(hole);
        }
        let operator = rest.trim_start_matches(':').chars().next().filter(|c| "-+?".contains(*c));
        let assumption = match operator {
            Some('-') => Some("taken as unset, so its default is used"),
            Some('+') => Some("taken as unset, so it gives nothing"),
            _ => None,
        };
        let values = &mut self.reading.values;
        // A default is an assumption, so it is offered wherever it stands.
        let is_offered = self.offer || assumption.is_some();
        let given = if is_offered { values.ask(&hole, assumption) } else { values.given(name) };
        if depth == 0 {
            self.references.push(hole.clone());
        }
        let colon = usize::from(rest.starts_with(':'));
        let is_set = given.is_some_and(|value| colon == 0 || !value.is_empty());
        let word = written.len() - rest.len() + colon + 1..written.len() - 1;
        let word = operator.map(|_| self.expand(&written.slice(word), depth + 1));
        match (operator, word, given) {
            (Some('-'), Some(word), _) if !is_set => self.reading.values.fill(hole, &word),
            (Some('+'), Some(word), _) if is_set => Text::filled(hole, &word),
            (Some('+'), ..) => Text::new(),
            (_, _, Some(value)) => Text::filled(hole, &value.into()),
            _ => Text::hole(hole),
        }
    }

    /// Reports the `${` at `start`, and gives 0 as its length.
    fn invalid(&mut self, template: &Text, start: usize) -> usize {
        let rest = &template.as_str()[start..];
        let end = start
            + rest.lines().next().and_then(|line| line.find('}')).map_or(2, |brace| brace + 1);
        let message = format!(
            "Compose reads `{}` itself, whatever quotes surround it, and rejects it.",
            template.slice(start..end).written()
        );
        let finding = outer_layer_expands::RULE.error(template.span_of(start..end), message);
        let fix = Fix::new("escape it as $${", [template.insert(start, "$")]);
        self.error = Some(finding.printing("invalid interpolation format").proposing(fix));
        0
    }
}

/// The length of `{NAME}` or `{NAME:-word}`, if that is what `text` starts with.
fn braced_length(text: &str) -> Option<usize> {
    let name = Some(name_length(&text[1..])).filter(|&length| length > 0)?;
    let rest = &text[1 + name..];
    if !rest.starts_with('}')
        && !rest.strip_prefix(':').unwrap_or(rest).starts_with(['-', '+', '?'])
    {
        return None;
    }
    // Compose skips the character after each `{`, and falls back to the last `}` of the line.
    let mut bytes = text.bytes().take_while(|&byte| byte != b'\n').enumerate();
    let (mut depth, mut last) = (0_usize, None);
    while let Some((at, byte)) = bytes.next() {
        if byte == b'{' {
            depth += 1;
            last = bytes.next().filter(|&(_, next)| next == b'}').map(|(at, _)| at + 1).or(last);
        } else if byte == b'}' {
            (depth, last) = (depth - 1, Some(at + 1));
        }
        if depth == 0 {
            break;
        }
    }
    last
}
