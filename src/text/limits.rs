//! The limits that users can meet. `docs/limits.md` lists them.

/// Bytes of input, pasted or inflated from a link.
pub const INPUT_BYTES: usize = 16 << 20;
/// Levels of brackets, blocks, quotes or substitutions in any one syntax.
pub const NESTING: usize = 64;
/// Nodes that YAML aliases may add to one document.
pub const ALIAS_NODES: usize = 200_000;
/// Words from one brace expansion or range.
pub const BRACE_WORDS: usize = 1_000;
/// Turns of one loop that are unrolled.
pub const LOOP_TURNS: usize = 256;
/// Shells, wrappers, functions and embedded formats inside one another.
pub const WRAPPER_DEPTH: usize = 32;
/// Bytes that one variable or expression may grow to.
pub const VALUE_BYTES: usize = 1 << 20;
/// Pieces of one value whose places in the input are remembered.
pub const VALUE_PIECES: usize = 16_000;
/// The same for a shell's variable, each of whose past values is kept.
pub const SHELL_VALUE_PIECES: usize = 128;
/// Steps that may go into unrolling one `while` loop.
pub const LOOP_STEPS: usize = EXPANSION_STEPS / 4;
/// Work that loops, functions and variables may add to one document, in steps of about a word.
pub const EXPANSION_STEPS: usize = 200_000;
/// Syntax errors in one file, and places that a rule tries in one word or argv. More help nobody.
pub const FINDINGS: usize = 200;
/// Findings for one command, which may be a long script.
pub const COMMAND_FINDINGS: usize = 10_000;
/// Commands in one input.
pub const COMMANDS: usize = 30_000;
/// Work on all the scripts of one input, in the same steps as [`EXPANSION_STEPS`].
pub const SCRIPT_STEPS: usize = 1_000_000;
/// Code blocks, hunks, outputs or logged commands in one paste.
pub const PASTE_PARTS: usize = 1_000;
/// Times that any document may be read again to check its fixes.
pub const FIX_CHECK_READINGS: usize = 16;
/// Bytes that may be read again beyond that, for all the documents of one report.
pub const FIX_CHECK_BYTES: usize = 16 << 20;
/// What a fix counts for in those, where its command has many. Its fault is then found again at
/// each reading, which takes far longer than its text.
pub const CROWDED_FIX_BYTES: usize = 4 << 10;
/// Rounds of fixes. Each mends at least one fault of every command, and so only two fixes that undo
/// each other come near it.
pub const FIX_ROUNDS: usize = 1_000;
/// Attributes, defaults or overrides of one resource. No real one comes near it.
pub const ATTRIBUTES: usize = 128;

/// A limit that reading can run into and carry on past. See [`Budget`](super::Budget).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Nesting,
    AliasNodes,
    BraceWords,
    LoopTurns,
    WrapperDepth,
    Indirection,
    ValueBytes,
    ExpansionSteps,
    ScriptSteps,
    SyntaxErrors,
    Findings,
    PasteParts,
    Attributes,
}

impl Limit {
    pub fn most(self) -> usize {
        self.definition().0
    }

    /// What it counts, as a plural.
    pub fn counts(self) -> &'static str {
        self.definition().1
    }

    fn definition(self) -> (usize, &'static str) {
        match self {
            Self::Nesting => (NESTING, "levels of nesting"),
            Self::AliasNodes => (ALIAS_NODES, "nodes from aliases"),
            Self::BraceWords => (BRACE_WORDS, "words from braces"),
            Self::LoopTurns => (LOOP_TURNS, "turns of a loop"),
            Self::WrapperDepth => {
                (WRAPPER_DEPTH, "shells, wrappers and functions inside one another")
            }
            Self::Indirection => (WRAPPER_DEPTH, "references or documents inside one another"),
            Self::ValueBytes => (VALUE_BYTES, "bytes in one value"),
            Self::ExpansionSteps => (EXPANSION_STEPS, "steps of expansion"),
            Self::ScriptSteps => (SCRIPT_STEPS, "steps through scripts"),
            Self::SyntaxErrors => (FINDINGS, "syntax errors"),
            Self::Findings => (COMMAND_FINDINGS, "findings for one command"),
            Self::PasteParts => (PASTE_PARTS, "parts in one paste"),
            Self::Attributes => (ATTRIBUTES, "attributes of one resource"),
        }
    }
}
