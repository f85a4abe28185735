//! Running the library. Fixes and equivalents are worked out when a view first asks, and then kept.

use std::cell::{OnceCell, RefCell, RefMut};
use std::path::Path;
use std::rc::Rc;

use argvlens::{
    Analysis, Equivalent, Extent, Fix, Heading, Hosts, Options, Severity, Source, Target, Trace,
    Unit, parts,
};

/// How long one slice of an analysis may keep the keyboard waiting, in milliseconds.
const SLICE_TIME: f64 = 24.0;
/// Each fix and equivalent reads its document again, which is felt past this size.
const HEAVY_BYTES: usize = 128 << 10;
/// Processes on one page of the tree, and variables shown for each.
const PAGE: Extent = Extent { processes: 100, variables: 40 };

/// Tells the time in milliseconds.
pub type Clock = fn() -> f64;

/// Where the text came from, which decides how it is read.
#[derive(Clone)]
pub enum Origin {
    /// By its name.
    File(Rc<str>),
    /// A paste, or what a link or a draft says of the file that it was made from.
    Unnamed(Source),
}

impl Default for Origin {
    fn default() -> Self {
        Self::Unnamed(Source::default())
    }
}

impl Origin {
    fn reader(&self, text: &str, options: &Options) -> argvlens::Reader {
        match self {
            Self::File(name) => argvlens::Reader::of_file(Path::new(&**name), text, options),
            Self::Unnamed(source) => argvlens::Reader::new(text, *source, options),
        }
    }
}

/// An analysis that is spread over several tasks.
#[derive(Default)]
pub struct Reader {
    started: Option<argvlens::Reader>,
    documents: usize,
}

impl Reader {
    pub fn nothing() -> Rc<Outcome> {
        Self::read("", &Origin::default(), &Options::default())
    }

    pub fn read(text: &str, origin: &Origin, options: &Options) -> Rc<Outcome> {
        Outcome::new(origin.reader(text, options).finish(), false)
    }

    /// Works for one slice, and gives the outcome after the last.
    pub fn slice(
        &mut self,
        text: &str,
        origin: &Origin,
        options: &Options,
        now: Clock,
    ) -> Option<Rc<Outcome>> {
        let end = now() + SLICE_TIME;
        let reader = self.started.get_or_insert_with(|| origin.reader(text, options));
        while now() < end {
            if !reader.step() {
                let heavy = text.len() / self.documents.max(1) > HEAVY_BYTES;
                return Some(Outcome::new(self.started.take()?.finish(), heavy));
            }
            self.documents += 1;
        }
        None
    }
}

pub struct Outcome {
    pub analysis: Analysis,
    pub heavy: bool,
    /// The rules had arrived, so it has all of its findings.
    pub is_judged: bool,
    /// One for each finding.
    fixes: Vec<OnceCell<Vec<Fix>>>,
}

impl Outcome {
    fn new(analysis: Analysis, heavy: bool) -> Rc<Self> {
        let fixes = analysis.findings().iter().map(|_| OnceCell::new()).collect();
        Rc::new(Self { analysis, heavy, is_judged: parts::has_rules(), fixes })
    }

    pub fn fixes(&self, finding: usize) -> &[Fix] {
        self.fixes[finding].get_or_init(|| self.analysis.fixes(finding))
    }
}

/// What the cards are asked to write.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Conversion {
    /// The selected command, without the rest of its unit.
    pub alone: bool,
    pub whole_file: bool,
}

/// One command of an outcome, with its equivalents.
pub struct Selection {
    pub outcome: Rc<Outcome>,
    pub command: usize,
    /// `None` where the text has no command.
    pub heading: Option<Heading>,
    hosts: OnceCell<Option<Hosts>>,
    mended: OnceCell<Option<Mended>>,
    mended_sibling: OnceCell<Option<Mended>>,
    kept: RefCell<Kept>,
}

/// A document with a fix applied, and the index there of the command that it mends.
type Mended = (Analysis, usize);

/// What has been worked out for this many pages.
#[derive(Default)]
struct Kept {
    pages: usize,
    trace: Option<Rc<Trace>>,
    cards: Vec<Rc<Card>>,
}

pub struct Card {
    conversion: Conversion,
    pub equivalent: Equivalent,
    /// Its spans count in the equivalent's text.
    pub read_back: Option<Trace>,
}

impl Selection {
    pub fn new(outcome: Rc<Outcome>, command: usize) -> Rc<Self> {
        let heading = outcome.analysis.heading(command);
        Rc::new(Self {
            outcome,
            command,
            heading,
            hosts: OnceCell::new(),
            mended: OnceCell::new(),
            mended_sibling: OnceCell::new(),
            kept: RefCell::default(),
        })
    }

    pub fn analysis(&self) -> &Analysis {
        &self.outcome.analysis
    }

    pub fn hosts(&self) -> Option<&Hosts> {
        self.hosts.get_or_init(|| self.analysis().hosts(self.command)).as_ref()
    }

    /// The unit that the command is in, if that has others too.
    pub fn unit(&self) -> Option<&Unit> {
        self.analysis().unit_of(self.command).filter(|unit| unit.commands.len() > 1)
    }

    /// The other commands that are converted with this one.
    fn siblings(&self, conversion: Conversion) -> impl Iterator<Item = usize> {
        let unit = if conversion.alone { None } else { self.unit() };
        let commands = unit.into_iter().flat_map(|unit| unit.commands.iter().copied());
        commands.filter(|command| *command != self.command)
    }

    /// The worst finding of what is converted.
    pub fn severity(&self, conversion: Conversion) -> Option<Severity> {
        let commands = self.siblings(conversion).chain([self.command]);
        commands.filter_map(|command| self.analysis().heading(command)?.severity).max()
    }

    /// What is converted with its one clear fix applied, which the cards then write.
    pub fn mended(&self, conversion: Conversion) -> Option<&Mended> {
        let analysis = self.analysis();
        let own = self.mended.get_or_init(|| analysis.mended(self.command));
        if own.is_some() || conversion.alone {
            return own.as_ref();
        }
        let of_sibling = || self.siblings(conversion).find_map(|sibling| analysis.mended(sibling));
        self.mended_sibling.get_or_init(of_sibling).as_ref()
    }

    pub fn trace(&self, pages: usize) -> Option<Rc<Trace>> {
        let mut kept = self.kept(pages);
        if kept.trace.is_none() {
            kept.trace = self.analysis().trace(self.command, extent(pages)).map(Rc::new);
        }
        kept.trace.clone()
    }

    /// `None` where there is no command, or the code that the card needs has not arrived.
    pub fn card(&self, target: Target, conversion: Conversion, pages: usize) -> Option<Rc<Card>> {
        // It may have to be written with its fix applied.
        if !parts::has_fixes() && self.severity(conversion) > Some(Severity::Note) {
            return None;
        }
        let mut kept = self.kept(pages);
        let wanted =
            |card: &&Rc<Card>| card.equivalent.target == target && card.conversion == conversion;
        if let Some(card) = kept.cards.iter().find(wanted) {
            return Some(card.clone());
        }
        let (analysis, command) = match self.mended(conversion) {
            Some((mended, command)) => (mended, *command),
            None => (self.analysis(), self.command),
        };
        let converted = if conversion.alone {
            argvlens::Selection::Command(command)
        } else {
            argvlens::Selection::Unit(command)
        };
        let write =
            || analysis.traced_equivalent(converted, target, conversion.whole_file, extent(pages));
        let (equivalent, read_back) = parts::if_loaded(write)??;
        kept.cards.push(Rc::new(Card { conversion, equivalent, read_back }));
        kept.cards.last().cloned()
    }

    fn kept(&self, pages: usize) -> RefMut<'_, Kept> {
        let mut kept = self.kept.borrow_mut();
        if kept.pages != pages {
            *kept = Kept { pages, ..Kept::default() };
        }
        kept
    }
}

fn extent(pages: usize) -> Extent {
    Extent { processes: PAGE.processes * pages, variables: PAGE.variables * pages }
}
