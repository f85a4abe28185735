//! From events to a tree, going on past errors.

use std::ops::Range;
use std::rc::Rc;

use super::events::{Event, Failure, Parser, Token};
use super::recover::{Cause, Error};
use super::{Loader, Node, Style, dialect, later};
use crate::text::{Map, Text, limits};

/// Each repair costs another parse, so both their number and the bytes reread are bounded.
const REPAIRS: usize = 32;
const REREAD_BYTES: usize = 8 << 20;
/// An alias to a long scalar counts as a node for each this many bytes.
const BYTES_PER_NODE: usize = 64;

pub struct Parsed {
    /// One for each document or top-level JSON value.
    pub roots: Vec<Node>,
    pub errors: Vec<Error>,
}

pub(super) struct Tree {
    pub source: Text,
    pub loader: Loader,
    pub json: bool,
    /// In source order. A collection's descendants follow it.
    pub nodes: Vec<Data>,
    pub errors: Vec<Error>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Scalar,
    List,
    Map,
    Alias(usize),
    /// An alias whose anchor is not in the text.
    Dangling,
}

pub(super) struct Data {
    pub shape: Shape,
    pub style: Style,
    /// Without the anchor and the tag.
    pub range: Range<usize>,
    /// Where the anchor or the tag starts.
    pub lead: usize,
    pub tag: Range<usize>,
    /// The index after its last descendant.
    pub after: usize,
    /// The column of its own keys or dashes if it is a block collection, else of the nearest one.
    pub column: Option<usize>,
    pub in_flow: bool,
    pub is_item: bool,
    /// Its size and depth with aliases expanded.
    weight: usize,
    height: usize,
}

/// Parses all of `source`. A value that does not parse becomes a [`Style::Broken`] scalar, so that
/// what surrounds it can still be read.
pub fn parse(source: &Text, loader: Loader) -> Parsed {
    parse_mended(source, loader, None)
}

/// Like [`parse`], for a text in which the caller has already `mended` and reported one error.
/// The nodes that it touches still have a refusal.
pub fn parse_mended(source: &Text, loader: Loader, mended: Option<Error>) -> Parsed {
    let text = source.as_str();
    let json = is_json(text);
    let mut masked = dialect::readable(text, json);
    let mut errors: Vec<Error> = Vec::new();
    let mut repairs = REPAIRS.min(REREAD_BYTES / text.len().max(1));
    let mut builder = loop {
        let mut builder =
            Builder { text, json, loader, is_whole: dialect::is_whole(text), ..Builder::new() };
        let Err(stop) = builder.read(&masked) else { break builder };
        repairs = repairs.saturating_sub(1);
        let (error, repaired) = match stop {
            Stop::Limit(error) => (error, false),
            Stop::Failure(failure)
                if repairs > 0 && later::tolerate(&builder, &failure, &mut masked) =>
            {
                continue;
            }
            Stop::Failure(failure) => match later::repair(&builder, &failure, &mut masked) {
                Some(repair) => repair,
                None => (Error::new(Cause::Other, 0..0), false),
            },
        };
        errors.push(error);
        if !repaired || repairs == 0 {
            builder.abandon(&mut errors);
            break builder;
        }
    };
    builder.mark_broken(&errors);
    if loader == Loader::PyYaml
        && text.contains('\t')
        && errors.iter().all(|error| error.cause != Cause::Tab)
    {
        errors.extend(later::stray_tab(&builder));
    }
    errors.append(&mut builder.duplicate_anchor);
    // A tool stops at its first error.
    errors.iter_mut().skip(usize::from(mended.is_none())).for_each(|error| error.printed = None);
    let Builder { nodes, roots, dangling, .. } = builder;
    let tree = Tree {
        source: source.clone(),
        loader,
        json,
        nodes,
        errors: errors.iter().cloned().chain(mended).collect(),
    };
    let tree = Rc::new(tree);
    errors.extend(dangling);
    Parsed { roots: roots.into_iter().map(|id| Node { tree: tree.clone(), id }).collect(), errors }
}

fn is_json(text: &str) -> bool {
    let inside = text.trim_start_matches(['{', '[', ' ', '\t', '\r', '\n']);
    inside.starts_with('"') && text[..text.len() - inside.len()].contains(['{', '['])
}

enum Stop {
    Failure(Failure),
    Limit(Error),
}

pub(super) struct Builder<'a> {
    pub text: &'a str,
    pub is_whole: bool,
    pub json: bool,
    pub loader: Loader,
    pub nodes: Vec<Data>,
    /// The collections that have not ended, outermost first.
    pub open: Vec<usize>,
    roots: Vec<usize>,
    anchors: Map<&'a str, usize>,
    alias_weight: usize,
    dangling: Vec<Error>,
    duplicate_anchor: Vec<Error>,
}

impl<'a> Builder<'a> {
    fn new() -> Self {
        Self {
            text: "",
            is_whole: false,
            json: false,
            loader: Loader::LibYaml,
            nodes: Vec::new(),
            open: Vec::new(),
            roots: Vec::new(),
            anchors: Map::default(),
            alias_weight: 0,
            dangling: Vec::new(),
            duplicate_anchor: Vec::new(),
        }
    }

    /// Stops at the nesting limit, because libyaml takes quadratic time in the depth of brackets.
    fn read(&mut self, masked: &[u8]) -> Result<(), Stop> {
        let mut parser = Parser::new(masked, 0);
        loop {
            let event = parser.next().map_err(Stop::Failure)?;
            match event.token {
                Token::End => return Ok(()),
                Token::Boundary => {}
                Token::Close => {
                    self.close(Some(event.range.end));
                    // JSON values may follow one another with no `---`.
                    let next = || self.text[event.range.end..].trim_start().starts_with('{');
                    if self.json && self.open.is_empty() && next() {
                        parser = Parser::new(masked, event.range.end);
                    }
                }
                Token::Scalar(style) => self.add(Shape::Scalar, style, &event, masked)?,
                Token::Alias => self.add(Shape::Dangling, Style::Plain, &event, masked)?,
                Token::List(style) => self.add(Shape::List, style, &event, masked)?,
                Token::Map(style) => self.add(Shape::Map, style, &event, masked)?,
            }
        }
    }

    fn add(
        &mut self,
        shape: Shape,
        style: Style,
        event: &Event,
        masked: &[u8],
    ) -> Result<(), Stop> {
        let (id, end) = (self.nodes.len(), event.range.end);
        let parent = self.open.last().map(|&parent| &self.nodes[parent]);
        let mut data = Data {
            shape,
            style,
            range: event.range.clone(),
            lead: event.range.start,
            tag: 0..0,
            after: id + 1,
            column: parent.and_then(|parent| parent.column),
            in_flow: parent.is_some_and(|parent| parent.style == Style::Flow),
            is_item: parent.is_some_and(|parent| parent.shape == Shape::List),
            weight: 1 + event.range.len() / BYTES_PER_NODE,
            height: 0,
        };
        self.take_properties(&mut data, masked);
        if style == Style::Block {
            // A list that is level with its key starts with an event that covers the first dash.
            let dash = usize::from(shape == Shape::List && masked.get(end) != Some(&b'-'));
            data.column = Some(event.end_column.saturating_sub(dash));
        }
        if shape == Shape::Dangling {
            self.resolve_alias(&mut data)?;
        }
        if self.open.len() + data.height > limits::NESTING {
            return Err(Stop::Limit(Error::new(Cause::TooDeep, data.range)));
        }
        let refusal = dialect::refusal(self, &data, masked);
        self.roots.extend(self.open.is_empty().then_some(id));
        self.nodes.push(data);
        match shape {
            Shape::List | Shape::Map => self.open.push(id),
            _ => self.credit_parent(id),
        }
        refusal.map_or(Ok(()), |failure| Err(Stop::Failure(failure)))
    }

    /// Moves the node's start past its anchor and tag.
    fn take_properties(&mut self, data: &mut Data, masked: &[u8]) {
        let Range { start, end } = &mut data.range;
        while *start < *end && matches!(masked[*start], b'&' | b'!') {
            let rest = &self.text[*start..*end];
            let word = rest.split(char::is_whitespace).next().unwrap_or(rest);
            let word =
                if data.in_flow { word.split_inclusive(',').next().unwrap_or(word) } else { word };
            match word.strip_prefix('&') {
                Some(name) => self.define(name, *start),
                None => data.tag = *start..*start + word.len(),
            }
            *start = *end - super::scan::skip_comments(&rest[word.len()..]).len();
        }
    }

    fn define(&mut self, anchor: &'a str, at: usize) {
        let is_again = self.anchors.insert(anchor, self.nodes.len()).is_some();
        if is_again && self.loader == Loader::PyYaml && self.duplicate_anchor.is_empty() {
            let complaint = format!("found duplicate anchor '{anchor}'");
            let range = at..at + 1 + anchor.len();
            self.duplicate_anchor.push(Error::in_own_words(Cause::Other, range, complaint));
        }
    }

    fn resolve_alias(&mut self, data: &mut Data) -> Result<(), Stop> {
        let name = &self.text[data.range.start + 1..data.range.end];
        // An alias inside its own anchor would make the tree endless.
        match self.anchors.get(name).filter(|target| !self.open.contains(target)) {
            Some(&target) => {
                data.shape = Shape::Alias(target);
                (data.weight, data.height) = (self.nodes[target].weight, self.nodes[target].height);
                self.alias_weight += data.weight;
            }
            None if self.is_whole => {}
            None => self.dangling.push(Error::new(Cause::UnknownAlias, data.range.clone())),
        }
        if self.alias_weight > limits::ALIAS_NODES {
            Err(Stop::Limit(Error::new(Cause::TooManyAliases, data.range.clone())))
        } else {
            Ok(())
        }
    }

    /// `end` is that of the closing event, which for a block lies past any comments that follow.
    fn close(&mut self, end: Option<usize>) {
        let Some(id) = self.open.pop() else { return };
        let after = self.nodes.len();
        let data = &mut self.nodes[id];
        data.after = after;
        if data.style == Style::Flow && self.text[data.range.start..].starts_with(['[', '{']) {
            data.range.end = end.unwrap_or(data.range.end);
        }
        self.credit_parent(id);
    }

    fn credit_parent(&mut self, id: usize) {
        let Some(&parent) = self.open.last() else { return };
        let Data { weight, height, range: Range { end, .. }, .. } = self.nodes[id];
        let parent = &mut self.nodes[parent];
        parent.weight += weight;
        parent.height = parent.height.max(height + 1);
        parent.range.end = parent.range.end.max(end);
    }

    /// Ends the tree where reading stopped. What was cut short overlaps the last error.
    fn abandon(&mut self, errors: &mut [Error]) {
        let reached = self.nodes.last().map_or(0, |last| last.range.end);
        while !self.open.is_empty() {
            self.close(None);
        }
        if let Some(last) = errors.last_mut() {
            last.lost = last.lost.start.min(reached)..self.text.len();
        }
    }

    fn mark_broken(&mut self, errors: &[Error]) {
        for error in errors {
            let index = self.nodes.partition_point(|data| data.lead <= error.lost.start);
            if let Some(data) = index.checked_sub(1).map(|index| &mut self.nodes[index])
                && data.range == error.lost
                && data.style == Style::Plain
            {
                data.style = Style::Broken;
            }
        }
    }
}
