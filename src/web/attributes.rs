//! An element's attributes, in the form that Yew compares fastest: position by position, where the
//! old and the new element share one list of names.

use std::cell::RefCell;

use smallvec::SmallVec;
use yew::virtual_dom::{AttributeOrProperty, Attributes};

type Names = &'static [&'static str];

pub struct AttributeList {
    names: SmallVec<[&'static str; 6]>,
    values: Vec<Option<AttributeOrProperty>>,
}

impl AttributeList {
    /// `class` always has a place, so gaining or losing one does not change the names.
    pub fn new() -> Self {
        Self { names: SmallVec::from_slice(&["class"]), values: vec![None] }
    }

    pub fn set(&mut self, name: &'static str, value: AttributeOrProperty) {
        match self.names.iter().position(|known| *known == name) {
            Some(index) => self.values[index] = Some(value),
            None => {
                self.names.push(name);
                self.values.push(Some(value));
            }
        }
    }
}

impl From<AttributeList> for Attributes {
    fn from(AttributeList { names, values }: AttributeList) -> Self {
        Self::Dynamic { keys: shared(&names), values: values.into() }
    }
}

/// The names are literals in the views, so the lists that are kept for good are few.
fn shared(names: &[&'static str]) -> Names {
    thread_local! {
        static KNOWN: RefCell<Vec<Names>> = const { RefCell::new(Vec::new()) };
    }
    KNOWN.with_borrow_mut(|known| {
        if let Some(list) = known.iter().find(|list| **list == names) {
            return *list;
        }
        let list: Names = names.to_vec().leak();
        known.push(list);
        list
    })
}
