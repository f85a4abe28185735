//! `$(( ))`, on numbers that may be unknown.

use super::Shell;
use super::variables::Value;
use crate::syntax::shell::tree::Part;
use crate::syntax::shell::{Dialect, name_length};
use crate::text::{Text, limits};

type Number = Option<i64>;

/// Longer operators first, each with how tightly it binds.
const BINARY: [(&str, u8); 19] = [
    ("**", 11),
    ("<<", 8),
    (">>", 8),
    ("<=", 7),
    (">=", 7),
    ("==", 6),
    ("!=", 6),
    ("&&", 2),
    ("||", 1),
    ("*", 10),
    ("/", 10),
    ("%", 10),
    ("+", 9),
    ("-", 9),
    ("<", 7),
    (">", 7),
    ("&", 5),
    ("^", 4),
    ("|", 3),
];

impl Shell<'_, '_> {
    pub(super) fn calculate(&mut self, parts: &[Part]) -> Number {
        let expression = self.unsplit(parts);
        self.evaluate(expression.as_str())
    }

    pub(super) fn evaluate(&mut self, expression: &str) -> Number {
        let branches = ["&&", "||", "?"].iter().any(|operator| expression.contains(operator));
        let mut reader = Expression { shell: self, rest: expression, depth: 0, branches };
        let mut value = reader.assignment();
        while value.is_some() && reader.shell.dialect != Dialect::Dash && reader.eat(",") {
            value = reader.assignment();
        }
        if let Some(value) = value.filter(|_| reader.rest.trim().is_empty()) {
            return value;
        }
        // Not understood, so any name in it may have been assigned to.
        if ["=", "++", "--"].iter().any(|operator| expression.contains(operator)) {
            let words = expression.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            words
                .filter(|word| name_length(word) > 0)
                .for_each(|name| self.variables.set(name, Value::Unknown));
        }
        None
    }
}

/// Its methods give `None` for syntax that they do not understand.
struct Expression<'a, 's, 't, 'o> {
    shell: &'s mut Shell<'t, 'o>,
    rest: &'a str,
    depth: usize,
    /// Some of the expression may be skipped, so its assignments are not certain.
    branches: bool,
}

impl<'a> Expression<'a, '_, '_, '_> {
    fn eat(&mut self, token: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(token);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn name(&mut self) -> Option<&'a str> {
        let rest = self.rest.trim_start();
        let (name, after) = rest.split_at(name_length(rest));
        (!name.is_empty()).then(|| {
            self.rest = after;
            name
        })
    }

    fn deeper(&mut self, read: &dyn Fn(&mut Self) -> Option<Number>) -> Option<Number> {
        self.depth += 1;
        let value = if self.depth > limits::NESTING { None } else { read(self) };
        self.depth -= 1;
        value
    }

    fn assignment(&mut self) -> Option<Number> {
        let start = self.rest;
        if let Some(name) = self.name() {
            let rest = self.rest.trim_start();
            let operators = ["", "+", "-", "*", "/", "%", "<<", ">>", "&", "^", "|"];
            let assigns = |operator: &&str| {
                rest.strip_prefix(*operator)
                    .is_some_and(|after| after.starts_with('=') && !after.starts_with("=="))
            };
            if let Some(operator) = operators.into_iter().find(assigns) {
                self.rest = &rest[operator.len() + 1..];
                let (old, new) = (self.variable(name), self.deeper(&Self::assignment)?);
                return Some(self.store(
                    name,
                    if operator.is_empty() { new } else { apply(operator, old, new) },
                ));
            }
        }
        self.rest = start;
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Some(condition);
        }
        let then = self.deeper(&Self::assignment)?;
        let otherwise = if self.eat(":") { self.deeper(&Self::assignment)? } else { return None };
        Some(condition.and_then(|condition| if condition == 0 { otherwise } else { then }))
    }

    fn binary(&mut self, above: u8) -> Option<Number> {
        let mut left = self.deeper(&Self::unary)?;
        while let Some(&(operator, binding)) =
            BINARY.iter().find(|(operator, _)| self.rest.trim_start().starts_with(operator))
        {
            if binding <= above {
                break;
            }
            if operator == "**" && self.shell.dialect == Dialect::Dash {
                return None;
            }
            self.eat(operator);
            left = apply(
                operator,
                left,
                self.deeper(&|reader| reader.binary(binding - u8::from(operator == "**")))?,
            );
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Number> {
        let steps = self.shell.dialect != Dialect::Dash;
        let step = |reader: &mut Self| {
            ["++", "--"].into_iter().find(|step| steps && reader.eat(step)).map(|step| &step[1..])
        };
        if let Some(operator) = step(self) {
            let name = self.name()?;
            return Some(self.store(name, apply(operator, self.variable(name), Some(1))));
        }
        if let Some(name) = self.name() {
            let value = self.variable(name);
            if let Some(operator) = step(self) {
                self.store(name, apply(operator, value, Some(1)));
            }
            return Some(value);
        }
        if self.eat("(") {
            return self.assignment().filter(|_| self.eat(")"));
        }
        for (sign, operator, left) in [("-", "-", 0), ("+", "+", 0), ("!", "==", 0), ("~", "^", -1)]
        {
            if self.eat(sign) {
                return Some(apply(operator, Some(left), self.deeper(&Self::unary)?));
            }
        }
        let rest = self.rest.trim_start();
        let (digits, after) =
            rest.split_at(rest.bytes().take_while(u8::is_ascii_alphanumeric).count());
        self.rest = after;
        literal(digits).map(Some)
    }

    fn variable(&self, name: &str) -> Number {
        let text = match &self.shell.variables.get(name).value {
            Value::Unset => return Some(0),
            Value::Text(text) => text.as_str().trim().to_owned(),
            Value::Inherited => self.shell.tracer.reading.options.values.get(name)?.clone(),
            _ => return None,
        };
        match text.strip_prefix('-') {
            Some(digits) => literal(digits).map(i64::wrapping_neg),
            None if text.is_empty() => Some(0),
            None => literal(&text),
        }
    }

    fn store(&mut self, name: &str, value: Number) -> Number {
        let certain = value.filter(|_| {
            !self.branches && !matches!(self.shell.variables.get(name).value, Value::Array(_))
        });
        self.shell.variables.set(
            name,
            certain.map_or(Value::Unknown, |value| {
                Value::Text(Text::from(value.to_string().as_str()))
            }),
        );
        value
    }
}

fn literal(digits: &str) -> Number {
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', ..] => (8, digits),
        _ => (10, digits),
    };
    i64::from_str_radix(digits, radix).ok()
}

fn apply(operator: &str, left: Number, right: Number) -> Number {
    let (a, b) = (left?, right?);
    let shift = u32::try_from(b).ok().filter(|&bits| bits < 64);
    Some(match operator {
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b)?,
        "%" => a.checked_rem(b)?,
        "**" => a.wrapping_pow(shift?),
        "<<" => a << shift?,
        ">>" => a >> shift?,
        "&" => a & b,
        "^" => a ^ b,
        "|" => a | b,
        "&&" => (a != 0 && b != 0).into(),
        "||" => (a != 0 || b != 0).into(),
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        "<=" => (a <= b).into(),
        ">" => (a > b).into(),
        _ => (a >= b).into(),
    })
}
