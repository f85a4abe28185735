//! Terraform modules, weighted toward what strings, templates and functions do to a command.

use crate::dice::Dice;
use crate::words;

/// Text that means the same in a quoted string and in a heredoc.
#[rustfmt::skip]
const TEXT: &[&str] = &[
    "a", " ", "b c", "  ", "\t", "$", "$$", "%", "%%", "$${", "%%{", "$$${x}", "$${~", "{", "}", "~",
    "~}", "'", "#", "//", "/*", ",", "$x", "$(X_A)", "<<", "EOT", "é", "e\u{301}", "\u{301}", "\u{212b}",
    "\u{a0}", "日本", "<&>", "$ ", "1",
];
#[rustfmt::skip]
const IN_QUOTES: &[&str] = &[
    r"\n", r"\t", r"\r", r#"\""#, r"\\", r"\u00e9", r"\u0301", r"\U0001F600", r"\u0024{", r"\u0020",
    r"\\n", r"\n  ",
];
#[rustfmt::skip]
const IN_HEREDOCS: &[&str] = &[
    "\n", "\n  ", "\n    ", "\n\t", "\n\n", "\n  \n", " \n", "\r\n", "\\", "\\n", "\"", "\\\n", "\nEOT x",
];
/// Terraform rejects most of these, in one style of string or in both.
#[rustfmt::skip]
const BROKEN: &[&str] = &[
    r"\.", r"\$", r"\x41", r"\u12", r"\ud800", "\"", "\n", "\r", "${", "${}", "${HOME}", "${x:-y}",
    "${#x}", "${a[@]}", "${1}", "%{", "%{http_code}", "%{ if true }", "%{ endif }", "%{ else }",
    "${null}", "${[1]}", "${[1][1]}", "${{a = 1}.b}", "${'a'}", "${1 +}", "${1.2.3}",
];
const NUMBERS: &[&str] =
    &["1", "0", "7", "0755", "1.10", "1e3", "2.5E-3", "12345678901234567890123", "0.0"];

struct Generator<'d> {
    dice: &'d mut Dice,
    /// The blocks that define what the resource refers to.
    definitions: Vec<String>,
    /// Names that loops bind to strings.
    bound: Vec<String>,
    depth: usize,
    /// It may make mistakes. A variable's default would excuse them, so it then uses none.
    careless: bool,
}

pub fn snippet(dice: &mut Dice) -> String {
    let careless = dice.one_in(6);
    let mut make =
        Generator { dice, definitions: Vec::new(), bound: Vec::new(), depth: 0, careless };
    let resource = match make.dice.below(10) {
        0..=4 => make.interpreter(),
        5 | 6 => make.local_exec(),
        7 => make.remote_exec(),
        _ => make.container(),
    };
    make.definitions.concat() + &resource
}

fn provisioner(kind: &str, meta: &str, arguments: &str) -> String {
    format!(
        "resource \"terraform_data\" \"job\" {{\n{meta}  provisioner \"{kind}\" {{\n{arguments}\n  }}\n}}\n"
    )
}

impl Generator<'_> {
    /// `probe` is the interpreter, so that it records the string itself.
    fn interpreter(&mut self) -> String {
        let (meta, word) = match self.dice.below(12) {
            9 => ("  count = 2\n".to_owned(), "count.index".to_owned()),
            10 => {
                (format!("  for_each = toset([\"k\", {}])\n", self.plain()), "each.key".to_owned())
            }
            11 => (format!("  input = {}\n", self.string()), "self.input".to_owned()),
            _ => (String::new(), self.scalar()),
        };
        let command = self.template("c");
        let more = if self.dice.one_in(3) {
            format!("concat([\"probe\"], {})", self.list())
        } else {
            format!("[\"probe\", {word}\n]")
        };
        provisioner(
            "local-exec",
            &meta,
            &format!("    interpreter = {more}\n    command = {command}"),
        )
    }

    fn local_exec(&mut self) -> String {
        let script = words::script(self.dice);
        let settings = self.dice.pick(&[
            "",
            "    interpreter = []\n",
            "    interpreter = [\"/bin/bash\", null, \"-c\"]\n",
            "    interpreter = [\"env\", \"X_B=1\", \"sh\", \"-ec\"]\n",
        ]);
        let (value, command) = (self.scalar(), self.encoded(&format!("{script}\nprobe \"$X_A\"")));
        provisioner(
            "local-exec",
            "",
            &format!("{settings}    environment = {{ X_A = {value}\n}}\n    command = {command}"),
        )
    }

    fn remote_exec(&mut self) -> String {
        let first = self.dice.pick(&[
            "",
            "\"#!/bin/bash\", \"probe {a,b}\", ",
            "\"w=1\", \"probe $w\", ",
            "\"\", ",
        ]);
        let scripts = self.dice.several(1, 3, words::script);
        let items: Vec<String> = scripts.iter().map(|script| self.encoded(script)).collect();
        provisioner("remote-exec", "", &format!("    inline = [{first}{}\n]", items.join("\n, ")))
    }

    fn container(&mut self) -> String {
        let (word, args, value) = (self.scalar(), self.list(), self.scalar());
        format!(
            "resource \"kubernetes_pod_v1\" \"job\" {{\n  spec {{\n    container {{\n      name = \"job\"\n      \
             command = [\"probe\", {word}\n]\n      args = {args}\n      env {{\n        name = \"X_A\"\n        \
             value = {value}\n      }}\n    }}\n  }}\n}}\n"
        )
    }

    /// A string that holds `text`.
    fn encoded(&mut self, text: &str) -> String {
        let text = text.replace("${", "$${").replace("%{", "%%{");
        match self.dice.below(3) {
            1 if !text.contains('\r') => format!("<<SCRIPT\n{text}\nSCRIPT"),
            2 if !text.contains('\r') => {
                format!("<<-SCRIPT\n      {}\n    SCRIPT", text.replace('\n', "\n      "))
            }
            _ => format!(
                "\"{}\"",
                text.replace('\\', r"\\")
                    .replace('"', "\\\"")
                    .replace('\n', r"\n")
                    .replace('\r', r"\r")
            ),
        }
    }

    /// A quoted string or a heredoc, which holds `last` so that it is not empty.
    fn template(&mut self, last: &str) -> String {
        if self.dice.below(2) == 0 {
            return format!("\"{}{last}\"", self.parts(IN_QUOTES));
        }
        let (flush, indent) =
            (self.dice.pick(&["-", "", "-"]), self.dice.pick(&["  ", "", "    ", "\t"]));
        let (body, marker) = (self.parts(IN_HEREDOCS), format!("EOT{}", "X".repeat(self.depth)));
        let end = self.dice.pick(&["", "  ", "\t"]);
        format!(
            "<<{flush}{marker}\n{indent}{body}{last}\n{end}{marker}{}",
            self.dice.pick(&["", " "])
        )
    }

    fn parts(&mut self, own: &[&str]) -> String {
        self.depth += 1;
        let mut parts = String::new();
        for _ in 0..self.dice.below(if self.depth > 1 { 4 } else { 9 }) {
            let part = self.part(own);
            // A sigil and a brace from two parts would open a sequence by chance.
            if !self.careless && parts.ends_with(['$', '%']) && part.starts_with(['{', '$', '%']) {
                parts.push('_');
            }
            parts += &part;
        }
        self.depth -= 1;
        if parts.ends_with(['$', '%']) { parts + " " } else { parts }
    }

    fn part(&mut self, own: &[&str]) -> String {
        match self.dice.below(if self.depth > 2 { 6 } else { 11 }) {
            0..=2 => self.dice.pick(TEXT).to_owned(),
            3..=5 => self.dice.pick(own).to_owned(),
            6 if self.careless => self.dice.pick(BROKEN).to_owned(),
            6..=8 => {
                let value = self.scalar();
                self.sequence('$', &value)
            }
            9 => {
                let test = format!("if {}", self.bool());
                let mut parts = [self.sequence('%', &test), self.parts(own)].concat();
                if self.dice.one_in(2) {
                    parts += &[self.sequence('%', "else"), self.parts(own)].concat();
                }
                parts + &self.sequence('%', "endif")
            }
            _ => {
                let (header, body) = self.looped(&mut |this| this.parts(own));
                [self.sequence('%', &header), body, self.sequence('%', "endfor")].concat()
            }
        }
    }

    fn sequence(&mut self, sigil: char, inside: &str) -> String {
        let (open, close) = (self.dice.pick(&["", " ", "~ "]), self.dice.pick(&["", " ", " ~"]));
        format!("{sigil}{{{open}{inside}{close}}}")
    }

    fn looped(&mut self, body: &mut dyn FnMut(&mut Self) -> String) -> (String, String) {
        let collection = if self.dice.one_in(3) { self.map() } else { self.list() };
        let names = [format!("k{}", self.bound.len()), format!("v{}", self.bound.len())];
        self.bound.extend(names.clone());
        let body = body(self);
        self.bound.truncate(self.bound.len() - 2);
        (format!("for {} in {collection}", names.join(", ")), body)
    }

    /// A reference to a local or a variable that holds `value`.
    fn named(
        &mut self,
        of_type: &str,
        value: fn(&mut Self) -> String,
        constant: fn(&mut Self) -> String,
    ) -> String {
        let bound = std::mem::take(&mut self.bound);
        let is_local = self.careless || self.dice.below(2) == 0;
        let value = if is_local { value(self) } else { constant(self) };
        self.bound = bound;
        let name = format!("n{}", self.definitions.len());
        self.definitions.push(match is_local {
            true => format!("locals {{\n  {name} = {value}\n}}\n"),
            false => {
                format!("variable \"{name}\" {{\n  type = {of_type}\n  default = {value}\n}}\n")
            }
        });
        format!("{}.{name}", if is_local { "local" } else { "var" })
    }

    fn plain(&mut self) -> String {
        format!(
            "\"{}\"",
            self.dice.pick(&[
                "a",
                "b a",
                "",
                " A,b ",
                "a,b,,a",
                "x\\n",
                "10",
                "<\\\"",
                "a\\nb\\r\\n"
            ])
        )
    }

    fn constants(&mut self) -> String {
        format!("[{}, {}, {}]", self.plain(), self.dice.pick(NUMBERS), self.plain())
    }

    fn scalar(&mut self) -> String {
        match self.dice.below(6) {
            4 => self.number(),
            5 => self.bool(),
            _ => self.string(),
        }
    }

    /// Fills each `S`, `P`, `L`, `M`, `N`, `I` or `B` after an `@` with an expression of that type.
    fn fill(&mut self, patterns: &[&str]) -> String {
        let mut pieces = self.dice.pick(patterns).split('@');
        let mut filled = pieces.next().unwrap().to_owned();
        self.depth += 1;
        for piece in pieces {
            filled += &match &piece[..1] {
                "S" => self.string(),
                "P" => self.plain(),
                "L" => self.list(),
                "M" => self.map(),
                "N" => self.number(),
                "I" => self.dice.pick(&["1", "2", "3", "10"]).to_owned(),
                _ => self.bool(),
            };
            filled += &piece[1..];
        }
        self.depth -= 1;
        filled
    }

    fn string(&mut self) -> String {
        #[rustfmt::skip]
        const CALLS: &[&str] = &[
            "join(@P, @L)", "(@B ? @S : @S)", "(@B ? @N : \"n\")", "trimspace(@S)", "chomp(@S)", "upper(@P)",
            "lower(@P)", "replace(@S, \"a\", @P)", "indent(@I, @S)", "trim(@S, \"a \")", "trimprefix(@S, \"a\")",
            "trimsuffix(@S, \"a\")", "format(\"%s=%v %%%q\", @S, @S, @S)", "format(\"%d %03d\", @I, -@I)",
            "jsonencode({ k = @L, \"<\" = @N, b = [@B, null] })", "base64encode(@S)", "substr(\"abcdef\", @I, @I)",
            "substr(\"abcdefghijkl\", -@I, -1)", "lookup(@M, \"a\", \"none\")", "element(concat(@L, [\"z\"]), @I)",
            "try(@M.b, \"none\")", "try(@L[1], \"none\")", "coalesce(@P, \"z\")", "tostring(@N)", "[@S, @S][1]",
            "{ a = { b = @S } }.a[\"b\"]", "format(\"%s%s\", [@P, @P]...)",
        ];
        match self.dice.below(if self.depth > 3 { 2 } else { 8 }) {
            1 if !self.bound.is_empty() => {
                format!("tostring({})", self.bound[self.dice.below(self.bound.len())])
            }
            0 | 1 => self.plain(),
            2 | 3 => format!("({}\n)", self.template("")).replace("\"\n)", "\" )"),
            4 => self.named("string", Self::string, |this| {
                this.dice.pick(&["\"p q\"", "1.50", "true"]).to_owned()
            }),
            _ => self.fill(CALLS),
        }
    }

    fn list(&mut self) -> String {
        #[rustfmt::skip]
        const CALLS: &[&str] = &[
            "[@S, @S]", "concat(@L, @L)", "split(\",\", @S)", "compact(@L)", "distinct(@L)", "sort(@L)",
            "reverse(@L)", "flatten([@L, [[@S]]])", "keys(@M)", "values(@M)", "tolist(toset([@P, @P, @P]))",
            "formatlist(\"-%s=%s\", @L, @P)", "slice([@S, @S, @S], 1, 3)", "[{ a = @S }, { a = @S }][*].a",
            "[for n in range(@I) : tostring(n)]", "[]",
        ];
        match self.dice.below(if self.depth > 3 { 1 } else { 6 }) {
            0 => format!("[{}]", self.plain()),
            1 => self.named("list(string)", Self::list, Self::constants),
            2 if self.dice.one_in(2) => {
                format!("tolist({})", self.named("set(string)", Self::list, Self::constants))
            }
            2 => {
                self.depth += 1;
                let (header, body) =
                    self.looped(&mut |this| format!("{} if {}", this.string(), this.bool()));
                self.depth -= 1;
                format!("[{header} : {body}]")
            }
            _ => self.fill(CALLS),
        }
    }

    fn map(&mut self) -> String {
        self.fill(&[
            "{ b = @P, a = @P }",
            "merge({ a = @P }, { \"B\" : @P, a = @S })",
            "{ for k in [\"b\", \"a\"] : k => @P }",
        ])
    }

    fn number(&mut self) -> String {
        match self.dice.below(if self.depth > 3 { 1 } else { 3 }) {
            0 => self.dice.pick(NUMBERS).to_owned(),
            _ => self.fill(&[
                "(@I + @I * @I - @I)",
                "(60 / @I % 7)",
                "-@I",
                "length(@L)",
                "tonumber(\"01.50\")",
            ]),
        }
    }

    fn bool(&mut self) -> String {
        #[rustfmt::skip]
        const TESTS: &[&str] = &[
            "(@P == @P)", "(@I < @I)", "(@I >= @I || @B && @B)", "!@B", "contains(@L, \"a\")", "(1 == \"1\")",
            "startswith(@S, \"a\")", "(@S != null)", "can(@M.b)",
        ];
        match self.dice.below(if self.depth > 3 { 2 } else { 4 }) {
            0 => "true".to_owned(),
            1 => "false".to_owned(),
            _ => self.fill(TESTS),
        }
    }
}
