//! Spotting a secret by the name before it, by its place in a command, or by its own shape.

use std::ops::Range;

use crate::text::listed;

pub struct Found {
    pub kind: &'static str,
    pub range: Range<usize>,
}

const PASSWORD: &str = "password";
const TOKEN: &str = "token";
const KEY: &str = "key";

/// How a secret's name ends, in lower case and without separators.
const NAMES: [(&str, &str); 3] = [
    (PASSWORD, "password passwd passphrase pass pwd secret credential credentials"),
    (TOKEN, "token auth authorization cookie"),
    (
        KEY,
        "apikey accesskey secretkey privatekey authkey accountkey licensekey encryptionkey \
         signingkey masterkey appkey certificatekey keydata keybase psk",
    ),
];
const NOT_NAMES: &str = "bypass compass proxypass sshpass askpass oldpwd chpasswd htpasswd oauth";
const TOKEN_PREFIXES: &str = "ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- glrt- xoxb- xoxp- xoxa- \
    xapp- AKIA ASIA AIza ya29. sk- sk_live_ sk_test_ rk_live_ eyJ hvs. npm_ pypi- dop_v1_ \
    dckr_pat_ tskey- hf_ SG.";
/// A word of a command, and the short flag that takes a password after it.
const PASSWORD_FLAGS: [(&str, &str); 3] = [
    ("sshpass login mongo mongosh az useradd", "-p"),
    ("redis-cli", "-a"),
    ("ldapsearch ldapadd ldapmodify", "-w"),
];
/// Programs that take `-pPASSWORD`.
const ATTACHED: &str = "mysql mysqldump mysqladmin mariadb sshpass";
/// No name is further from its value. It keeps the scan linear.
const REACH: usize = 200;

/// The secrets in `text`, in order and apart. `name` is the variable that holds it, if any.
pub fn secrets(name: &str, text: &str) -> Vec<Found> {
    if let Some(kind) = kind_of_name(name).filter(|_| is_literal(text)) {
        return vec![Found { kind, range: 0..text.len() }];
    }
    let mut all = Vec::new();
    let mut scan = Scan { text, program: "" };
    let mut at = 0;
    while let Some(gap) = text[at..].find(in_word) {
        let start = at + gap;
        let end = scan.until(start, &|c| !in_word(c));
        if text[at..start].contains(['\n', ';', '|']) && !text[at..start].contains('\\') {
            scan.program = "";
        }
        let found = scan.at_word(start..end).filter(|found| is_literal(&text[found.range.clone()]));
        at = found.as_ref().map_or(end, |found| found.range.end.max(end));
        all.extend(found);
    }
    all
}

fn in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.' | '+')
}

fn kind_of_name(name: &str) -> Option<&'static str> {
    let letters = name.chars().filter(char::is_ascii_alphabetic);
    let plain: String = letters.map(|c| c.to_ascii_lowercase()).collect();
    let ends = |list: &str| list.split(' ').any(|end| plain.ends_with(end));
    let kind = NAMES.iter().find(|(_, list)| ends(list)).map(|(kind, _)| *kind);
    let other = ends(NOT_NAMES) || plain == "pwd" || name.starts_with("--no-");
    kind.or(name.ends_with("_KEY").then_some(KEY)).filter(|_| !other)
}

/// A reference, a path, a switch or a placeholder gives nothing away.
fn is_literal(value: &str) -> bool {
    let hash = value.starts_with('$') && value.matches('$').count() > 2 && !value.contains('{');
    let reference = "$ { < % ` / ./ ~/ __ var. local. data. module. lookup( Sensitive(";
    let starts = |start| value.starts_with(start);
    hash || !(value.is_empty()
        || reference.split(' ').any(starts)
        || listed("true false yes no null none ~ | |- > >- [ -", &value.to_ascii_lowercase()))
}

/// Long, and changing between digits and the two cases as no name does.
fn is_random(word: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let changes = word.as_bytes().windows(2).filter(|pair| class(&pair[0]) != class(&pair[1]));
    let classes = [u8::is_ascii_digit, u8::is_ascii_uppercase, u8::is_ascii_lowercase];
    word.len() >= 32
        && classes.iter().all(|is| word.as_bytes().iter().any(is))
        && changes.count() * 5 > word.len() * 2
}

fn is_token(word: &str) -> bool {
    let issued = word.len() >= 20
        && word.contains(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit())
        && TOKEN_PREFIXES.split(' ').any(|prefix| word.starts_with(prefix));
    issued || is_random(word)
}

struct Scan<'a> {
    text: &'a str,
    /// The last word of this command that gives a short flag its meaning.
    program: &'a str,
}

impl<'a> Scan<'a> {
    fn at_word(&mut self, range: Range<usize>) -> Option<Found> {
        let (word, after) = (&self.text[range.clone()], self.near(range.end));
        let found = |kind, range| Some(Found { kind, range });
        let flag = PASSWORD_FLAGS.iter().find(|(programs, _)| listed(programs, self.program));
        if is_token(word) {
            let end = self.until(range.end, &|c| !in_word(c) && c != '/' && c != '=');
            found(TOKEN, range.start..end)
        } else if word == "-----BEGIN" {
            found(KEY, self.private_key(range.end)?)
        } else if after.starts_with("://") {
            found(PASSWORD, self.in_url(range.end + 3)?)
        } else if word == "hooks.slack.com" && after.starts_with("/services/") {
            found(TOKEN, self.value(range.end + "/services/".len()))
        } else if listed("Bearer Basic", word) && after.starts_with(' ') {
            found(TOKEN, Some(self.value(range.end + 1)).filter(|value| value.len() >= 12)?)
        } else if listed("-u --user --proxy-user", word) && self.program == "curl" {
            found(PASSWORD, self.after_user(self.value(self.next_argument(range.end)?))?)
        } else if flag.is_some_and(|(_, flag)| *flag == word) {
            found(PASSWORD, self.value(self.next_argument(range.end)?))
        } else if word.starts_with("-p") && listed(ATTACHED, self.program) {
            found(PASSWORD, self.value(range.start + 2))
        } else if word == "echo" {
            found(PASSWORD, self.piped(range.end)?)
        } else if let Some(kind) = kind_of_name(word) {
            found(kind, self.named(range)?)
        } else {
            let with_flag = PASSWORD_FLAGS.iter().any(|(programs, _)| listed(programs, word));
            if with_flag || listed(ATTACHED, word) || listed("curl ssh scp", word) {
                self.program = &self.text[range];
            }
            None
        }
    }

    /// The value of `name=value`, `name: value`, `--name value`, or a `value:` under `name: NAME`.
    fn named(&self, name: Range<usize>) -> Option<Range<usize>> {
        let before = &self.text[..name.start];
        let closed = self.until(name.end, &|c| !matches!(c, '"' | '\'' | '\\'));
        let sign = self.until(closed, &|c| c != ' ');
        let signs = [":-", "=>", ":", "="];
        let start = match signs.iter().find(|it| self.text[sign..].starts_with(**it)) {
            Some(_) if before.ends_with('/') => return None,
            Some(it) if sign == name.end && *it == "=" => sign + 1,
            Some(it) => self.until(sign + it.len(), &|c| c != ' '),
            None if self.text[name.start..].starts_with('-') => self.next_argument(name.end)?,
            None if before.ends_with("ENV ") => sign,
            None => return self.declared(before, closed),
        };
        let scheme = ["Bearer ", "Basic ", "token "];
        let value = self.value(start);
        let scheme = scheme.iter().find(|it| self.text[value.start..].starts_with(**it));
        Some(scheme.map_or(value.clone(), |it| self.value(value.start + it.len())))
    }

    /// The `value` or `default` that follows a variable's declaration.
    fn declared(&self, before: &str, from: usize) -> Option<Range<usize>> {
        let before = before.trim_end_matches([' ', '"', '\'', ':', '=']);
        let key = match before.ends_with("variable") {
            true => "default",
            false => before.ends_with("name").then_some("value")?,
        };
        let (between, _) = self.near(from).split_once(key)?;
        let end = from + between.len() + key.len();
        let own = !between.contains('}') && (key == "default" || !between.contains(in_word));
        own.then(|| self.named(end - key.len()..end))?
    }

    /// Where the argument after a flag starts, on a command line or in a list.
    fn next_argument(&self, flag_end: usize) -> Option<usize> {
        let after = self.near(flag_end);
        let rest = after.strip_prefix(['"', '\'']).unwrap_or(after);
        let rest = match rest.strip_prefix([',', '=']) {
            Some(item) => item.trim_start(),
            None if rest.starts_with(' ') => rest.trim_start_matches(' '),
            None => rest.trim_start().strip_prefix("- ")?,
        };
        let is_flag = rest.trim_start_matches(['"', '\'']).starts_with('-');
        (!is_flag).then_some(flag_end + after.len() - rest.len())
    }

    /// The word at `start`, without its quotes.
    fn value(&self, start: usize) -> Range<usize> {
        let rest = &self.text[start..];
        if let Some(quote) = ["\"", "'", "\\\""].iter().find(|quote| rest.starts_with(**quote)) {
            let inside = start + quote.len();
            let mut escaped = false;
            let closing = self.text[inside..].char_indices().find(|&(at, c)| {
                let closes = !escaped && self.text[inside + at..].starts_with(quote);
                escaped = !escaped && c == '\\' && *quote == "\"";
                closes || c == '\n'
            });
            // With nothing to close it, the quote is the end of a string around the name.
            let closing = closing.filter(|(_, c)| *c != '\n');
            return inside..inside + closing.map_or(0, |(at, _)| at);
        }
        let ends = |c: char| c.is_whitespace() || "\"'\\;&,)]}".contains(c);
        let limit = self.near(start);
        let end = if is_literal(limit) { self.until(start, &ends) } else { start };
        start..end
    }

    fn after_user(&self, pair: Range<usize>) -> Option<Range<usize>> {
        Some(pair.start + self.text[pair.clone()].find(':')? + 1..pair.end)
    }

    fn in_url(&self, start: usize) -> Option<Range<usize>> {
        let end = self.until(start, &|c| c.is_whitespace() || "/\"'".contains(c));
        self.after_user(start..start + self.text[start..end].rfind('@')?)
    }

    /// What `echo` hands to a program that reads a password.
    fn piped(&self, echo_end: usize) -> Option<Range<usize>> {
        let (_, reader) = self.near(echo_end).lines().next()?.split_once('|')?;
        let value = self.value(self.next_argument(echo_end)?);
        match reader.contains("chpasswd") {
            true => self.after_user(value),
            false => ["-stdin", "sudo -S"].iter().any(|it| reader.contains(it)).then_some(value),
        }
    }

    /// The lines between the markers of a private key.
    fn private_key(&self, from: usize) -> Option<Range<usize>> {
        let (title, _) = self.near(from).split_once("-----")?;
        let start = from + title.len() + "-----".len();
        let rest = title.contains("PRIVATE").then(|| &self.text[start..])?;
        let body = rest.split("-----").next()?;
        Some(start + body.len() - body.trim_start().len()..start + body.trim_end().len())
            .filter(|body| body.start < body.end)
    }

    fn until(&self, from: usize, ends: &dyn Fn(char) -> bool) -> usize {
        self.text[from..].find(ends).map_or(self.text.len(), |length| from + length)
    }

    fn near(&self, from: usize) -> &'a str {
        let rest = &self.text[from..];
        (REACH..REACH + 4).find_map(|end| rest.get(..end)).unwrap_or(rest)
    }
}
