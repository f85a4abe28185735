//! The shape of a parsed script. Ranges are offsets into the script's own text.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

pub type List = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
pub struct Chain {
    pub pipelines: Vec<Pipeline>,
    pub background: bool,
}

pub struct Pipeline {
    /// The status that lets it run: `true` after `&&`, `false` after `||`.
    pub after: Option<bool>,
    pub negated: bool,
    pub statements: Vec<Statement>,
}

pub struct Statement {
    pub range: Range<usize>,
    pub form: Form,
    pub redirections: Vec<Redirection>,
}

pub enum Form {
    Simple {
        assignments: Vec<Assignment>,
        arguments: Vec<Argument>,
    },
    Group(List),
    Subshell(List),
    If {
        branches: Vec<(List, List)>,
        otherwise: List,
    },
    While {
        until: bool,
        condition: List,
        body: List,
    },
    /// With no words it loops over `"$@"`. A `select` is a loop whose value the user picks.
    For {
        name: Range<usize>,
        words: Option<Vec<Word>>,
        select: bool,
        body: List,
    },
    /// `for ((start; condition; step))`.
    Count {
        clauses: [Vec<Part>; 3],
        body: List,
    },
    Case {
        subject: Word,
        arms: Vec<Arm>,
    },
    Function {
        name: Range<usize>,
        body: Rc<Statement>,
    },
    Arithmetic(Vec<Part>),
    /// `[[ ... ]]`, with its operators as words. BusyBox takes any words, which may make no sense.
    Test(Vec<Word>, Option<Condition>),
}

pub enum Condition {
    /// One test: indices into the words of its `[[`.
    Words(Range<usize>),
    Not(Box<Condition>),
    /// By `&&` if `all`, and otherwise by `||`.
    Joined {
        all: bool,
        conditions: Vec<Condition>,
    },
}

pub struct Arm {
    pub patterns: Vec<Word>,
    pub body: List,
    pub end: ArmEnd,
}

/// `;;`, `;&` or `;;&`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ArmEnd {
    Done,
    FallThrough,
    TestNext,
}

pub enum Argument {
    Word(Word),
    /// An operand of `export`, `local` and the like, which is not split.
    Assignment(Assignment),
}

pub struct Assignment {
    pub range: Range<usize>,
    pub name: Range<usize>,
    pub index: Option<Vec<Part>>,
    pub append: bool,
    pub value: Assigned,
}

pub enum Assigned {
    Word(Word),
    Array(Vec<Word>),
}

pub struct Redirection {
    /// With its descriptor.
    pub operator: Range<usize>,
    pub target: Word,
    /// Set when the parser reaches the end of the line.
    pub heredoc: Option<Rc<OnceCell<Vec<Part>>>>,
}

pub struct Word {
    pub range: Range<usize>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    None,
    Single,
    Double,
    Heredoc,
    /// A heredoc whose marker is quoted.
    LiteralHeredoc,
}

pub struct Part {
    pub range: Range<usize>,
    pub quotes: Quotes,
    pub kind: PartKind,
}

pub enum PartKind {
    /// Its range leaves out the quotes, and is empty for `""`.
    Literal,
    /// A backslash and one character.
    Escaped,
    /// The inside of `$'...'`.
    AnsiC,
    Parameter(Box<Parameter>),
    /// `$(...)`, `<(...)` or `>(...)`.
    Substitution(List),
    /// Its inside is another text, with a level of backslashes removed.
    Backquotes,
    Arithmetic(Vec<Part>),
    /// Text whose value is not worked out, such as the extended glob `@(a|b)`.
    Unmodelled,
}

pub struct Parameter {
    pub name: Range<usize>,
    pub index: Option<Word>,
    pub operation: Operation,
}

pub enum Operation {
    Value,
    Length,
    /// `-`, `=`, `?` or `+`; with a colon, empty counts as unset.
    Default {
        operator: u8,
        colon: bool,
        word: Vec<Part>,
    },
    Trim {
        suffix: bool,
        longest: bool,
        pattern: Vec<Part>,
    },
    /// `mode` is the character after the slash that changes it: `/`, `#` or `%`.
    Replace {
        mode: Option<u8>,
        pattern: Vec<Part>,
        with: Vec<Part>,
    },
    Slice {
        offset: Vec<Part>,
        length: Option<Vec<Part>>,
    },
    Case {
        upper: bool,
        all: bool,
    },
    /// `${!name}` or `${!name[@]}`.
    Indirect,
    /// Valid, and not modelled: `${!prefix*}`, `${name@Q}`.
    Other,
    /// The shell stops with "bad substitution" when it gets here.
    Bad,
}
