//! What the page opens with, and the tab's drafts.
//!
//! Each entry in the history has a draft of its own in `sessionStorage`, so Back, Forward and a
//! reload return to what was there. The compact view keeps none.

use std::rc::Rc;

use gloo::utils::window;
use web_sys::{Storage, UrlSearchParams};

use super::browser::BOOT;
use super::examples;
use super::state::{Aim, Embed, State};
use crate::share::{self, LinkError};
use crate::syntax::shell::Dialect;
use crate::tools;

/// The draft of the address without a link.
const PLAIN: &str = "argvlens:draft";
/// Names the draft that was last typed in.
const LAST: &str = "argvlens:last";

const TRAPPED: &str = "argvlens failed on this text, which is a bug in argvlens. Your text is \
                       intact: edit it to try again.";

pub struct Session {
    storage: Option<Storage>,
    key: String,
    unsaved: bool,
    /// The settings as they were last stored, which spares a keystroke from encoding them.
    stored: Option<share::State>,
}

impl Session {
    pub fn start() -> (Self, State) {
        let search = window().location().search().unwrap_or_default();
        let query = UrlSearchParams::new_with_str(&search).ok();
        let parameter = |name: &str| query.as_ref()?.get(name);
        let embed = parameter("embed").map(|_| Embed {
            readonly: parameter("readonly").is_some(),
            show: parameter("show")
                .map(|ids| ids.split([' ', ',']).filter_map(tools::target).collect()),
        });
        let storage =
            if embed.is_some() { None } else { window().session_storage().ok().flatten() };
        let mut session = Self { storage, key: String::new(), unsaved: false, stored: None };
        let mut state = State::new(embed);
        if let Some(last) = session.get(LAST).and_then(|key| session.draft(&key)) {
            state.open(&last, true);
        }
        let aim = session.open(&mut state);
        if let Some(format) = parameter("from") {
            state.options.from = Some(format);
        }
        if let Some(dialect) = parameter("sh").and_then(|id| Dialect::from_id(&id)) {
            state.options.sh = dialect;
        }
        let (text, trapped) = BOOT.with(|boot| (boot.text(), boot.trapped()));
        if let Some(text) = text {
            state.source = state.source.revised(&text);
        }
        if trapped {
            state.notice = Some(TRAPPED);
            (state.edited, session.unsaved) = (true, true);
        } else {
            state.analyse(aim);
        }
        (session, state)
    }

    pub fn navigate(&mut self, state: &mut State) {
        self.save(state);
        let aim = self.open(state);
        state.analyse(aim);
    }

    /// Notes a change. A large text is stored once it has been analysed, to keep typing quick.
    pub fn follow(&mut self, before: &State, state: &mut State) {
        self.unsaved |= !Rc::ptr_eq(&before.source.text, &state.source.text)
            || before.settings() != state.settings();
        if state.is_current() {
            self.save(state);
        }
    }

    pub fn save(&mut self, state: &mut State) {
        let Some(storage) = &self.storage else { return };
        if !std::mem::take(&mut self.unsaved) {
            return;
        }
        state.draft_refused = storage.set_item(&self.key, &state.source.text).is_err();
        if state.draft_refused {
            _ = storage.remove_item(&self.key);
        } else if state.edited {
            _ = storage.set_item(LAST, &self.key);
        }
        let settings = state.settings();
        if self.stored.as_ref() != Some(&settings) {
            _ = storage.set_item(&settings_key(&self.key), &settings.fragment());
            self.stored = Some(settings);
        }
    }

    /// Opens the address: its entry's draft, else its link, else an example. A link that cannot be
    /// opened leaves the text as it is.
    fn open(&mut self, state: &mut State) -> Aim {
        let link = share::State::from_link(&window().location().hash().unwrap_or_default());
        let error = link.as_ref().err().copied().filter(|error| *error != LinkError::NotALink);
        let plain = link.is_err() && error.is_none();
        self.key = if plain || self.storage.is_none() { PLAIN.to_owned() } else { entry_key() };
        self.stored = None;
        let draft = self.draft(&self.key);
        let edited = draft.is_some();
        let scene = draft.or(link.ok());
        match &scene {
            Some(scene) => state.open(scene, edited),
            None if plain && state.embed.is_none() => {
                let text = examples::FIRST.to_owned();
                state.open(&share::State { text, ..Default::default() }, false);
            }
            None => {}
        }
        state.notice = error.map(LinkError::message);
        scene.map_or(Aim::Trouble, |scene| Aim::Command(scene.command))
    }

    fn get(&self, key: &str) -> Option<String> {
        self.storage.as_ref()?.get_item(key).ok()?
    }

    fn draft(&self, key: &str) -> Option<share::State> {
        let text = self.get(key)?;
        let settings = share::State::from_link(&self.get(&settings_key(key)).unwrap_or_default());
        Some(share::State { text, ..settings.unwrap_or_default() })
    }
}

fn settings_key(key: &str) -> String {
    [key, ":settings"].concat()
}

/// Names this entry of the history, so that opening its link afresh shows the link and not a draft.
fn entry_key() -> String {
    let Ok(history) = window().history() else { return PLAIN.to_owned() };
    history.state().ok().and_then(|state| state.as_string()).unwrap_or_else(|| {
        let key = format!("{PLAIN}:{}", (js_sys::Math::random() * 4e9) as u32);
        _ = history.replace_state(&key.as_str().into(), "");
        key
    })
}
