//! Builds Yew's virtual DOM through shared functions, where `html!` would expand the same code
//! again at each use. Text only ever becomes a text node or an attribute's value.

use std::rc::Rc;

use web_sys::Event;
use yew::virtual_dom::AttributeOrProperty::{Attribute, Property};
use yew::virtual_dom::{Listener, ListenerKind, VList, VTag, VText};
use yew::{AttrValue, Html};

use super::attributes::AttributeList;
use super::dispatch;
use super::state::Action;

/// Natively the views are written out as HTML, where no control works until a script takes over.
pub const IS_LIVE: bool = cfg!(target_arch = "wasm32");

#[must_use]
pub struct Tag {
    node: Box<VTag>,
    attributes: AttributeList,
    children: Vec<Html>,
}

pub fn tag(name: &'static str, class: &'static str) -> Tag {
    let tag = Tag {
        node: Box::new(VTag::new(name)),
        attributes: AttributeList::new(),
        children: Vec::new(),
    };
    let tag = tag.enabled(IS_LIVE || !matches!(name, "button" | "select" | "input"));
    if class.is_empty() { tag } else { tag.attr("class", class) }
}

pub fn div(class: &'static str) -> Tag {
    tag("div", class)
}

pub fn span(class: &'static str, text: &str) -> Tag {
    tag("span", class).text(text)
}

impl Tag {
    pub fn attr(mut self, name: &'static str, value: &'static str) -> Self {
        self.attributes.set(name, Attribute(AttrValue::Static(value)));
        self
    }

    /// An attribute whose value is computed.
    pub fn set(mut self, name: &'static str, value: &str) -> Self {
        self.attributes.set(name, Attribute(AttrValue::Rc(value.into())));
        self
    }

    /// An ARIA state.
    pub fn state(self, name: &'static str, on: bool) -> Self {
        self.attr(name, if on { "true" } else { "false" })
    }

    pub fn enabled(self, on: bool) -> Self {
        if on { self } else { self.attr("disabled", "") }
    }

    /// A DOM property, such as `checked`, which the user can change behind its attribute.
    pub fn property(mut self, name: &'static str, on: bool) -> Self {
        if IS_LIVE {
            self.attributes.set(name, Property(on.into()));
        } else if on {
            return self.attr(name, "");
        }
        self
    }

    /// Goes through the CSS object model, since the page's policy forbids `style` attributes.
    pub fn style(mut self, css: &str) -> Self {
        if IS_LIVE {
            self.attributes.set("style", Property(css.into()));
        }
        self
    }

    pub fn value(mut self, value: &str) -> Self {
        self.node.set_value(AttrValue::Rc(value.into()));
        self
    }

    /// Keeps the element, and so the focus, while its siblings come and go.
    pub fn key(mut self, key: &str) -> Self {
        self.node.key = Some(key.into());
        self
    }

    pub fn text(self, text: &str) -> Self {
        self.html(VText::new(AttrValue::Rc(text.into())).into())
    }

    pub fn child(self, child: Tag) -> Self {
        self.html(child.into())
    }

    /// An absent child keeps its slot, so that its siblings keep their elements.
    pub fn maybe(self, child: Option<Tag>) -> Self {
        self.html(child.map_or_else(Html::default, Html::from))
    }

    pub fn html(mut self, child: Html) -> Self {
        self.children.push(child);
        self
    }

    pub fn add(&mut self, child: Tag) {
        self.children.push(child.into());
    }

    pub fn on(self, kind: ListenerKind, handle: impl Fn(&Event) + 'static) -> Self {
        self.listen(kind, Box::new(handle))
    }

    pub fn sends(self, kind: ListenerKind, action: Action) -> Self {
        self.on(kind, move |_| dispatch(action.clone()))
    }

    fn listen(mut self, kind: ListenerKind, handle: Box<dyn Fn(&Event)>) -> Self {
        self.node.add_listener(Rc::new(Handler { kind, handle }));
        self
    }
}

impl From<Tag> for Html {
    fn from(Tag { mut node, attributes, mut children }: Tag) -> Self {
        node.set_attributes(attributes);
        if let Some(slot) = node.children_mut() {
            *slot = match children.len() {
                1 => children.remove(0),
                _ => VList::with_children(children, None).into(),
            };
        }
        (*node).into()
    }
}

struct Handler {
    kind: ListenerKind,
    handle: Box<dyn Fn(&Event)>,
}

impl Listener for Handler {
    fn kind(&self) -> ListenerKind {
        self.kind.clone()
    }

    fn handle(&self, event: Event) {
        (self.handle)(&event);
    }

    fn passive(&self) -> bool {
        false
    }
}
