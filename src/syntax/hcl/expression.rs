//! Expressions.

use super::parser::{Parser, identifier};
use super::string::first_line;
use super::{Comprehension, Expr, Form, Loop, Problem, Step};

/// With how tightly each binds. Longer spellings come first.
const OPERATORS: [(&str, u8); 13] = [
    ("||", 1),
    ("&&", 2),
    ("==", 3),
    ("!=", 3),
    ("<=", 4),
    (">=", 4),
    ("<", 4),
    (">", 4),
    ("+", 5),
    ("-", 5),
    ("*", 6),
    ("/", 6),
    ("%", 6),
];

const INVALID_FOR: &str = "Invalid 'for' expression";

impl<'a> Parser<'a> {
    pub fn expression(&mut self) -> Expr<'a> {
        self.descend();
        let mut expr = self.chain(1);
        if self.eat("?") {
            let start = expr.range.start;
            let then = self.expression();
            self.expect(":", "Missing false expression in conditional", "The `?` has no `:`.");
            let branches = Box::new([expr, then, self.expression()]);
            expr = self.finish(start, Form::Conditional(branches));
        }
        self.ascend();
        expr
    }

    fn chain(&mut self, loosest: u8) -> Expr<'a> {
        let first = self.term();
        let mut others = Vec::new();
        loop {
            let ahead = self.ahead();
            if ahead.starts_with(['\n', ',', ']', '}', ')']) {
                break;
            }
            let next = OPERATORS.iter().find(|(operator, _)| ahead.starts_with(operator));
            let Some(&(operator, level)) = next.filter(|next| next.1 >= loosest) else { break };
            self.eat(operator);
            others.push((operator, self.chain(level + 1)));
        }
        if others.is_empty() {
            return first;
        }
        self.finish(first.range.start, Form::Chain(Box::new(first), others))
    }

    fn term(&mut self) -> Expr<'a> {
        self.skip();
        let start = self.at;
        if let Some(operator) = ["-", "!"].into_iter().find(|operator| self.sees(operator)) {
            self.at += 1;
            self.descend();
            let operand = Box::new(self.term());
            self.ascend();
            return self.finish(start, Form::Unary(operator, operand));
        }
        let form = self.primary();
        let base = self.finish(start, form);
        let steps: Vec<Step> = std::iter::from_fn(|| self.step()).collect();
        if steps.is_empty() { base } else { self.finish(start, Form::Path(Box::new(base), steps)) }
    }

    fn step(&mut self) -> Option<Step<'a>> {
        if self.eat("[") {
            let free = std::mem::replace(&mut self.free, true);
            let step = if self.eat("*") { Step::Splat } else { Step::Index(self.expression()) };
            self.expect("]", "Missing close bracket on index", "The index has no `]`.");
            self.free = free;
            return Some(step);
        }
        if self.ahead().starts_with("...") || !self.eat(".") {
            return None;
        }
        if self.eat("*") {
            return Some(Step::AttributeSplat);
        }
        let digits = leading_digits(self.rest());
        if !digits.is_empty() {
            self.at += digits.len();
            return Some(Step::Index(self.finish(self.at - digits.len(), Form::Number(digits))));
        }
        let name = self.name();
        if name.is_empty() {
            self.fail("Invalid attribute name", "A name has to follow the dot.");
        }
        Some(Step::Attribute(name))
    }

    fn primary(&mut self) -> Form<'a> {
        match self.rest().chars().next() {
            Some('"') => self.quoted(None),
            Some('<') if self.sees("<<") => self.heredoc(),
            Some('\'' | '“' | '”' | '‘') => self.foreign_quotes(),
            Some('|') if matches!(first_line(self.rest()).trim_end(), "|" | "|-") => {
                self.block_scalar()
            }
            Some('0'..='9') => self.number(),
            Some(open @ ('(' | '[' | '{')) => {
                let free = std::mem::replace(&mut self.free, true);
                self.at += 1;
                let form = self.bracketed(open);
                self.free = free;
                form
            }
            _ => self.name_or_call(),
        }
    }

    fn number(&mut self) -> Form<'a> {
        let start = self.at;
        for prefixes in [&[""][..], &["."], &["e", "E", "e+", "E+", "e-", "E-"]] {
            let length = prefixes.iter().find_map(|prefix| {
                let digits = leading_digits(self.rest().strip_prefix(prefix)?);
                (!digits.is_empty()).then_some(prefix.len() + digits.len())
            });
            self.at += length.unwrap_or(0);
        }
        if self.rest().strip_prefix('.').is_some_and(|rest| !leading_digits(rest).is_empty()) {
            self.fail_at(start..self.at, "Invalid number literal", "A number has only one dot.");
        }
        Form::Number(&self.source[start..self.at])
    }

    fn name_or_call(&mut self) -> Form<'a> {
        let start = self.at;
        if self.name().is_empty() {
            self.fail("Invalid expression", "A value is missing here.");
            return Form::Invalid;
        }
        while self.eat("::") {
            self.name();
        }
        let name = &self.source[start..self.at];
        if !self.eat("(") {
            return Form::Name(name);
        }
        let free = std::mem::replace(&mut self.free, true);
        let (arguments, spread) = self.items(")");
        self.free = free;
        Form::Call { name, arguments, spread }
    }

    fn bracketed(&mut self, open: char) -> Form<'a> {
        if open == '(' {
            let inner = self.expression();
            self.expect(")", "Unbalanced parentheses", "A `)` is missing here.");
            Form::Group(Box::new(inner))
        } else if self.keyword("for") {
            self.comprehension(open == '{')
        } else if open == '[' {
            Form::Tuple(self.items("]").0)
        } else {
            self.object()
        }
    }

    /// The items of a list or a call, and whether `...` follows the last.
    fn items(&mut self, close: &str) -> (Vec<Expr<'a>>, bool) {
        let open = self.at - 1;
        let (mut items, mut spread) = (Vec::new(), false);
        while !self.eat(close) {
            if self.ends_items() {
                self.fail_at(open..open + 1, "Missing item separator", "This is never closed.");
                break;
            }
            let item = self.item();
            let (range, invalid) = (item.range.clone(), matches!(item.form, Form::Invalid));
            items.push(item);
            spread = close == ")" && self.eat("...");
            if self.eat(",") || self.ahead().starts_with(close) || self.ends_items() {
                continue;
            }
            if invalid || self.lost || !self.ahead().starts_with(['"', '<', '{']) {
                self.fail(
                    "Missing item separator",
                    "A comma or a closing bracket is missing here.",
                );
                self.recover();
                break;
            }
            self.report(range, Problem::MissingComma);
        }
        (items, spread)
    }

    /// Whether what comes next belongs to the enclosing block.
    fn ends_items(&self) -> bool {
        let ahead = self.ahead();
        let name = identifier(ahead);
        let after = ahead[name.len()..].trim_start_matches(' ');
        match name {
            "" => ahead.is_empty() || ahead.starts_with(['}', ']', ')']),
            _ => after.starts_with(['=', '{']) && !after.starts_with("=="),
        }
    }

    fn object(&mut self) -> Form<'a> {
        let open = self.at - 1;
        let mut entries = Vec::new();
        self.free = false;
        loop {
            self.skip_lines();
            if self.eat("}") {
                break;
            }
            if self.rest().is_empty() || self.rest().starts_with([']', ')']) {
                let summary = "Unterminated object constructor expression";
                self.fail_at(open..open + 1, summary, "This is never closed.");
                break;
            }
            let key = self.expression();
            if self.eat("=") || self.eat(":") {
                entries.push((key, self.item()));
            } else {
                self.fail("Missing key/value separator", "An `=` has to follow the key.");
            }
            if !self.eat(",") && !self.at_line_end() && !self.ahead().starts_with('}') {
                self.fail("Missing attribute separator", "A comma or a new line is missing here.");
                self.recover();
            }
        }
        Form::Object(entries)
    }

    /// What follows `for`. It binds two names, which the caller unbinds.
    pub fn loop_header(&mut self) -> Loop<'a> {
        let first = self.name();
        let (key, value) = if self.eat(",") { (first, self.name()) } else { ("", first) };
        if value.is_empty() || !self.keyword("in") {
            self.fail(INVALID_FOR, "A loop reads `for name in collection`.");
        }
        let collection = self.expression();
        self.bound.extend([key, value]);
        Loop { key, value, collection }
    }

    fn comprehension(&mut self, object: bool) -> Form<'a> {
        let bound = self.bound.len();
        let over = self.loop_header();
        self.expect(":", INVALID_FOR, "A `:` has to follow the collection.");
        let key = object.then(|| {
            let key = self.expression();
            self.expect("=>", INVALID_FOR, "A `=>` has to follow the key.");
            key
        });
        let value = self.expression();
        let grouped = object && self.eat("...");
        let condition = self.keyword("if").then(|| self.expression());
        self.expect(if object { "}" } else { "]" }, INVALID_FOR, "The loop should end here.");
        self.bound.truncate(bound);
        Form::For(Box::new(Comprehension { over, key, value, grouped, condition }))
    }
}

fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}
